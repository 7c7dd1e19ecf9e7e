import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { ChiefError } from "@/lib/errors";
import { type Env, type Home, readToken, replaceExposedToken, workerEntry } from "@/lib/home";
import { openBrowser } from "./browser";
import { HOST, listenOn } from "./port";
import { type Claim, claimHome, runningUrl, signInLink } from "./running";
import { startWorker, supervise } from "./supervise";
import { webRunner } from "./web";
import { withoutNpm } from "./without-npm";

export type StartOptions = {
  home: Home;
  env: Env;
  /** 0 takes any free port. */
  port: number;
  open: boolean;
  /** Gets the sign-in link, and nothing else. */
  say(line: string): void;
  warn(line: string): void;
  signal: AbortSignal;
};

const STOPPED_EARLY = "The dashboard stopped while starting; any output of it is above. Your data is safe.";

/** Runs the dashboard and the dispatcher until `signal`, and returns once both have ended. */
export async function startChief(options: StartOptions): Promise<void> {
  const { home, signal } = options;
  // A damaged token is better reported now than with two processes running.
  readToken(home);
  // Another launcher may be starting or stopping, in which case it holds the home but has no address.
  while (!signal.aborted) {
    const claim = claimHome(home);
    if (claim) return run(options, claim).finally(claim.release);
    const url = runningUrl(home);
    if (url) return announce(options, url, `Chief is already running for ${home.root}. Sign in with this link:`);
    await sleep(100);
  }
}

async function run(options: StartOptions, claim: Claim): Promise<void> {
  const { home, warn } = options;
  if (replaceExposedToken(home))
    warn(`Chief has a new token in ${home.token}. Sign each browser in again, and update any copy of the old one.`);
  const failure = new AbortController();
  const signal = AbortSignal.any([options.signal, failure.signal]);
  const env = { ...withoutNpm(options.env), CHIEF_HOME: home.root };
  const server = await listenOn(options.port);
  const { port } = server.address() as AddressInfo;
  server.on("error", (error) => warn(`The dashboard could not take a connection. ${error.message}`));

  let onStarted: (failure?: string) => void;
  const started = new Promise<string | undefined>((resolve) => {
    onStarted = resolve;
  });
  const runWeb = webRunner({
    server,
    signal,
    start: () => startWorker(workerEntry("web"), home.root, { ...env, CHIEF_PORT: String(port) }, signal),
    onStarted: (problem) => onStarted(problem),
  });
  const runDispatcher = () => startWorker(workerEntry("dispatcher"), home.root, env, signal).ended;
  const keepRunning = (name: string, first: Promise<string>, runAgain: () => Promise<string>) => {
    const restart = (cause: string) => {
      warn(`The ${name} stopped (${cause}). Starting it again.`);
      return runAgain();
    };
    return supervise(first, restart, signal);
  };

  const web = runWeb();
  const endings: Promise<unknown>[] = [web];
  try {
    // The dispatcher comes second, so that a start which fails has begun no work.
    const problem = await Promise.race([started, web.then(() => STOPPED_EARLY)]);
    if (problem) throw new ChiefError("refused", problem);
    onStarted = (later) => later && warn(later);
    const url = `http://${HOST}:${port}`;
    claim.publish(url);

    endings.push(keepRunning("dashboard", web, runWeb), keepRunning("dispatcher", runDispatcher(), runDispatcher));
    await announce(options, url, "Chief is running. Stop it with Ctrl-C, and sign in with this link:");
    await Promise.all(endings);
  } catch (error) {
    failure.abort();
    await Promise.allSettled(endings);
    if (!options.signal.aborted) throw error;
  } finally {
    server.close();
  }
}

async function announce({ home, env, open, say, warn }: StartOptions, url: string, heading: string): Promise<void> {
  const link = signInLink(home, url);
  warn(heading);
  say(link);
  if (open && !(await openBrowser(link, env))) warn("No browser could be opened, so open the link yourself.");
}
