import { isAbsolute, join, resolve } from "node:path";
import picomatch from "picomatch";
import { realPath } from "@/lib/home";

/** The parts of Chief's home that the hook guards. `state` is not even read; the others are not changed. */
export type GuardedArea = "state" | "ledger" | "config" | "mailbox";

export interface HookContext {
  /** Chief's home. */
  root: string;
  cwd: string;
  env: Record<string, string | undefined>;
}

/** Programs differ on whether `link/..` follows the link first, so a path has both readings. */
function resolutionsOf(path: string, { cwd, env }: HookContext): string[][] {
  const expanded = path.replace(/^~(?=\/|$)/, () => env.HOME ?? "~");
  const whole = isAbsolute(expanded) ? expanded : `${cwd}/${expanded}`;
  return [resolve(whole), realPath(resolve(whole)), realPath(whole)].map(partsOf);
}

const partsOf = (path: string) => path.split("/").filter(Boolean);

/** One name of a path, which may be a shell pattern. As in the shell, a wildcard does not match a leading dot. */
function matches(pattern: string, name: string): boolean {
  if (pattern === name) return true;
  return /[*?[{]/.test(pattern) && pattern.length < 256 && picomatch.isMatch(name, pattern, { nonegate: true });
}

const startsWith = (path: string[], folder: string[]) =>
  folder.length <= path.length && folder.every((name, at) => matches(path[at] ?? "", name));

const FILES: [GuardedArea, string][] = [
  ["state", "state"],
  ["ledger", "ledger"],
  ["config", "config.yaml"],
  ["mailbox", "mailbox"],
];

/** Answers where paths lead, for one home. */
export function guardedAreasIn(root: string) {
  const guarded = FILES.flatMap(([area, name]) =>
    [join(root, name), realPath(join(root, name))].map((path) => ({ place: area, parts: partsOf(path) })),
  );
  const home = partsOf(realPath(root));
  // A script in a shell line has thousands of words, most of them many times.
  const known = new Map<string, string[][]>();
  const read = (path: string, hookContext: HookContext) => {
    const key = `${hookContext.cwd}\0${path}`;
    const readings = known.get(key) ?? resolutionsOf(path, hookContext);
    known.set(key, readings);
    return readings;
  };
  return {
    /** The guarded place that a path is in. */
    of(path: string, hookContext: HookContext): GuardedArea | undefined {
      const readings = read(path, hookContext);
      return guarded.find(({ parts }) => readings.some((reading) => startsWith(reading, parts)))?.place;
    },
    isHome: (path: string, hookContext: HookContext) =>
      read(path, hookContext).some((reading) => reading.length === home.length && startsWith(reading, home)),
    /** Whether a search of this folder would go through Chief's home. */
    holdsHome: (path: string, hookContext: HookContext) =>
      read(path, hookContext).some((reading) => reading.every((name, at) => name === home[at])),
  };
}

export type GuardedAreas = ReturnType<typeof guardedAreasIn>;
