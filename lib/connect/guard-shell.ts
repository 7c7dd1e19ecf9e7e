import { basename, resolve } from "node:path";
import { commandsIn } from "@/lib/process";
import type { GuardedArea, GuardedAreas, HookContext } from "./guarded-areas";

const READERS = new Set("cat head tail less more grep rg ls wc diff stat file echo printf test [ nl cut".split(" "));
const GIT_READERS = new Set("log show diff status blame grep ls-files rev-parse".split(" "));
/** Words that come before the program. */
const COMMAND_PREFIXES = new Set("env export command exec npx node".split(" "));

function onlyReads(program: string, args: string[]): boolean {
  if (program === "sed") return args[0] === "-n" && !args.some((arg) => /^(-\w*i|--in-place)/.test(arg));
  if (program !== "git") return READERS.has(program);
  const verb = args.find((arg, at) => !arg.startsWith("-") && !/^-[cC]$/.test(args[at - 1] ?? ""));
  return GIT_READERS.has(verb ?? "");
}

/** The guarded place that a shell line would change, or `state` if it so much as names that. */
export function guardShellCommand(
  line: string,
  guardedAreas: GuardedAreas,
  start: HookContext,
): GuardedArea | undefined {
  const hookContext: HookContext = { ...start, env: { CHIEF_HOME: start.root, ...start.env } };
  const expand = (word: string) =>
    word.replace(/\$\{(\w+)(?::?-[^}]*)?\}|\$(\w+)/g, (all, braced, bare) => {
      const name = braced ?? bare;
      return name === "PWD" ? hookContext.cwd : (hookContext.env[name] ?? all);
    });
  const placeOf = (path: string) => guardedAreas.of(expand(path), hookContext);

  for (const { words, writes, reads } of commandsIn(line)) {
    const first = words.findIndex((word) => !COMMAND_PREFIXES.has(word) && !/^\w+=/.test(word));
    for (const word of first < 0 ? words : words.slice(0, first)) {
      const [, name, value] = /^(\w+)=(.*)$/s.exec(word) ?? [];
      if (name && value) hookContext.env[name] = expand(value);
    }
    const redirected = writes.filter((path) => !/^[\d-]$/.test(path)).map(placeOf);
    const target = redirected.find(Boolean) ?? reads.map(placeOf).find((area) => area === "state");
    if (target) return target;

    const [path, ...args] = first < 0 ? [] : words.slice(first).map(expand);
    const program = basename(path ?? "");
    // The words of a proposal are only text, and Chief's commands guard themselves.
    if (path === undefined || /^chief(\.js)?$/.test(program)) continue;
    if (program === "cd" || program === "pushd") {
      const folder = args.at(-1) ?? "~";
      hookContext.cwd = resolve(
        hookContext.cwd,
        folder.replace(/^~(?=\/|$)/, () => hookContext.env.HOME ?? "~"),
      );
      continue;
    }

    // A path may also stand inside a word, as in `--file=…` or a script that is given to Python.
    const inner = [path, ...args].flatMap((word) => word.split(/[\s'"`=,:;()<>|&@]+/));
    const paths = [...new Set([...args, ...inner])].filter((word) => word && word.length < 4096);
    const named = [".", ...paths].map(placeOf);
    const wholeHome =
      program !== "ls" && program !== "echo" && paths.some((word) => guardedAreas.isHome(word, hookContext));
    if (wholeHome || named.includes("state")) return "state";
    const changed = onlyReads(program, args) ? undefined : named.find(Boolean);
    if (changed) return changed;
  }
  return undefined;
}
