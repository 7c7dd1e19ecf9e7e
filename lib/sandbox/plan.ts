import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { isWithin, realPath } from "@/lib/home";
import { findProgram, type Job, markerFor, PROXY_VARIABLES, pickEnv, trustedPath } from "@/lib/process";
import { type Confinement, withReadable } from "./confinement";
import { isLoopback } from "./denials";
import { foldersOf } from "./folders";
import { hostPorts } from "./listeners";
import { runtimePolicy } from "./policy";
import { INNER_SCRIPT, OUTER_SCRIPT } from "./scripts";
import { MKTEMP, seatbeltRules } from "./seatbelt";
import { programFiles } from "./toolchains";

const RUNTIME = "@anthropic-ai/sandbox-runtime";
const OWN_LOOPBACK = "localhost,127.0.0.1,::1";
const XDG_FOLDERS = ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"];

export type ConfinedJob = Pick<Job, "id" | "argv" | "cwd" | "env">;

function grantedPorts(network: string[]) {
  return network.flatMap((entry) => {
    const [host = "", port] = entry.split(":");
    return isLoopback(host) && port ? { host, port: Number(port) } : [];
  });
}

/** A confinement with what every job needs of its own. */
export function forJob(confinement: Confinement, jobId: string): Confinement {
  const { scratch, home, system } = foldersOf(jobId);
  const opened = withReadable(confinement, programFiles(process.execPath, confinement.user).filter(existsSync));
  return { ...opened, read: [...opened.read, system], write: [...opened.write, scratch, home] };
}

/**
 * A job gets an empty home of its own, with a link to each thing that it may see in the owner's. On macOS a hidden
 * `~/.gitconfig` would not look absent but forbidden, and git, like many tools, then refuses to run.
 */
function jobHome(job: Pick<Job, "id" | "env">, { user, read, links }: Confinement) {
  const { home } = foldersOf(job.id);
  const names = job.env.HOME && realPath(job.env.HOME) === user ? [job.env.HOME, user] : [user];
  const moved = (path: string | undefined) => {
    const owners = path && names.find((name) => isWithin(path, name));
    return path && owners ? join(home, relative(owners, path)) : undefined;
  };
  const opened = [...read.map((path) => [path, path] as const), ...Object.entries(links)];
  const variables = ["HOME", ...XDG_FOLDERS].flatMap((name) => {
    const path = moved(job.env[name] ?? (name === "HOME" ? user : undefined));
    return path ? [[name, path] as const] : [];
  });
  return {
    env: Object.fromEntries(variables),
    // A link in a hidden folder is hidden with it, so those are made again too. Outer ones come first.
    links: [...Object.entries(links), ...opened.map(([name, target]) => [moved(name), target] as const)]
      .flatMap(([at, target]) => (at ? { at, target } : []))
      .sort((a, b) => a.at.length - b.at.length),
  };
}

/** All that it takes to run a job confined: two programs, and the orders that each of them reads. */
export function sandboxPlan(job: ConfinedJob, confinement: Confinement, platform = process.platform) {
  const { scratch, system, home: ownHome } = foldersOf(job.id);
  const opened = forJob(confinement, job.id);
  const home = jobHome(job, opened);
  const ports = grantedPorts(opened.network);
  const mac = platform === "darwin";
  const [outside, inside, bin] = [join(system, "outside.mjs"), join(system, "inside.mjs"), join(system, "bin")];
  const usesBun = () => findProgram("bun", job.env.PATH) ?? findProgram(join(job.cwd, "node_modules/.bin/bun"), "");
  const seatbelt = () =>
    seatbeltRules(opened, {
      closedPorts: hostPorts().filter((port) => !ports.some((granted) => granted.port === port)),
      listedAbove: usesBun() ? [realPath(job.cwd), scratch] : [],
    });
  return {
    opened,
    programs: { [outside]: OUTER_SCRIPT, [inside]: INNER_SCRIPT, ...(mac && { [join(bin, "mktemp")]: MKTEMP }) },
    argv: [process.execPath, outside],
    // What builds the sandbox is not confined, so it gets nothing like NODE_OPTIONS.
    env: {
      ...pickEnv(job.env, ["HOME", ...PROXY_VARIABLES]),
      ...markerFor(job.id),
      PATH: trustedPath(job.env.PATH),
      TMPDIR: system,
    },
    outside: {
      runtime: pathToFileURL(createRequire(import.meta.url).resolve(/* turbopackIgnore: true */ RUNTIME)).href,
      policy: runtimePolicy(opened, platform),
      seatbelt: mac ? { program: "/usr/bin/sandbox-exec", rules: seatbelt() } : null,
      inside: [process.execPath, inside],
    },
    inside: {
      argv: job.argv,
      cwd: job.cwd,
      env: job.env,
      forced: {
        ...home.env,
        ...(mac && { CFFIXED_USER_HOME: ownHome }),
        PATH: mac ? `${bin}${delimiter}${job.env.PATH}` : job.env.PATH,
        TMPDIR: scratch,
        NO_PROXY: OWN_LOOPBACK,
        no_proxy: OWN_LOOPBACK,
      },
      links: home.links,
      files: { [join(ownHome, ".gitconfig")]: opened.gitConfig },
      tunnels: mac ? [] : ports,
    },
  };
}
