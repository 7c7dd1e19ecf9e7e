import { delimiter } from "node:path";
import type { Env } from "@/lib/home";

const SET_BY_NPM =
  /^(INIT_CWD|NODE|COLOR|npm_(package_.*|lifecycle_.*|command|execpath|node_execpath|config_(prefix|local_prefix|global_prefix|globalconfig|userconfig|cache|init_module|node_gyp|noproxy|npm_version|user_agent|loglevel|allow_scripts|omit_lockfile_registry_resolved)))$/;

/**
 * The environment as it was before `npm start` or `npx` added to it. They put Chief's own node_modules/.bin first on
 * the PATH, where the Claude Code that the tests use would hide the owner's, and its tools would stand in for a
 * project's missing ones.
 */
export function withoutNpm(env: Env): Env {
  if (!env.npm_lifecycle_event) return env;
  const path = (env.PATH ?? "").split(delimiter);
  const lastOfNpm = path.findLastIndex((folder) => folder.endsWith("node-gyp-bin"));
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !SET_BY_NPM.test(name))),
    PATH: path.slice(lastOfNpm + 1).join(delimiter),
  };
}
