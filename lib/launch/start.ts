import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@/lib/errors";
import { type Env, type Home, readToken, replaceExposedToken, workerEntry } from "@/lib/home";
import { openBrowser } from "./browser";
import { type Claim, claimHome, runningUrl, signInLink } from "./running";
import { startWorker, supervise } from "./supervise";
import { listeningPort } from "./web";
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
  const startWeb = (port: number) =>
    startWorker(workerEntry("web"), home.root, { ...env, CHIEF_PORT: String(port) }, signal);
  const startDispatcher = () => startWorker(workerEntry("dispatcher"), home.root, env, signal);

  const web = startWeb(options.port);
  const endings: Promise<unknown>[] = [web.ended];
  try {
    // The dispatcher comes second, so that a start which fails has begun no work.
    const port = await listeningPort(web.process, options.port);
    const url = `http://127.0.0.1:${port}`;
    claim.publish(url);

    const restartWeb = (cause: string) => {
      warn(`The dashboard stopped (${cause}). Starting it again.`);
      const next = startWeb(port);
      listeningPort(next.process, port).catch((error) => signal.aborted || warn(messageOf(error)));
      return next;
    };
    const restartDispatcher = (cause: string) => {
      warn(`The dispatcher stopped (${cause}). Starting it again.`);
      return startDispatcher();
    };
    endings.push(supervise(web, restartWeb, signal), supervise(startDispatcher(), restartDispatcher, signal));
    await announce(options, url, "Chief is running. Stop it with Ctrl-C, and sign in with this link:");
    await Promise.all(endings);
  } catch (error) {
    failure.abort();
    await Promise.allSettled(endings);
    if (!options.signal.aborted) throw error;
  }
}

async function announce({ home, env, open, say, warn }: StartOptions, url: string, heading: string): Promise<void> {
  const link = signInLink(home, url);
  warn(heading);
  say(link);
  if (open && !(await openBrowser(link, env))) warn("No browser could be opened, so open the link yourself.");
}
