import { lstatSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { ChiefError, messageOf } from "@/lib/errors";
import { type Home, readTextFile } from "@/lib/home";

export const MAX_CONFIG_BYTES = 256 * 1024;

/** Empty if there is no file. A link that leads nowhere is an error: the defaults would drop the owner's limits. */
export function readConfigFile(home: Home): string {
  if (!exists(home)) return "";
  try {
    return readTextFile(home.config, MAX_CONFIG_BYTES);
  } catch (error) {
    const dangling = error instanceof ChiefError && error.code === "not-found";
    const message = dangling ? `${home.config} links to a missing file. Repair or remove the link.` : messageOf(error);
    throw new ChiefError("config", message);
  }
}

export function writeConfigFile(home: Home, text: string): void {
  // Renaming onto a link would replace it, and cut the config off from the owner's dotfiles.
  const target = exists(home) ? realpathSync(home.config) : home.config;
  const mode = statSync(target, { throwIfNoEntry: false })?.mode ?? 0o600;
  const draft = `${target}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, text, { mode, flush: true });
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw new ChiefError("storage", `config.yaml was not saved and is as before. ${messageOf(error)}`);
  }
}

function exists(home: Home): boolean {
  return lstatSync(home.config, { throwIfNoEntry: false }) !== undefined;
}
