import type { Env } from "@/lib/home";
import { pickEnv } from "@/lib/process";
import { type Chief, dispatcherPresence, readFact, writeFact } from "@/lib/store";

/** Where programs and logins are found. Only these are stored with their values, as any other may be a secret. */
const PLACES = [
  "PATH",
  "CLAUDE_CONFIG_DIR",
  "CODEX_HOME",
  "XDG_CONFIG_HOME",
  "XDG_DATA_HOME",
  "SSH_AUTH_SOCK",
  "XDG_CACHE_HOME",
  "PLAYWRIGHT_BROWSERS_PATH",
];

/** Lets a command in another shell know what the night runs with. */
export function recordNightEnv(chief: Chief): void {
  const names = Object.keys(chief.env).sort();
  writeFact(chief, "night-env", { names, places: pickEnv(chief.env, PLACES) });
}

export interface NightEnv {
  /** This shell's variables without those that the dispatcher lacks, and with the dispatcher's PATH. */
  env: Env;
  /** The names of the dispatcher's variables. Null while none runs, and `env` is then this shell's. */
  names: string[] | null;
}

export function nightEnv(chief: Chief): NightEnv {
  const night = dispatcherPresence(chief) === "scheduled" ? readFact(chief, "night-env") : null;
  if (!night) return { env: chief.env, names: null };
  return { env: { ...pickEnv(chief.env, night.names), ...night.places }, names: night.names };
}
