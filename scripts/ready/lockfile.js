import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { ROOT, readJson } from "../checkout.js";

/**
 * @typedef {object} Locked
 * @property {string} version
 * @property {Record<string, string>} [dependencies]
 * @property {Record<string, string>} [devDependencies]
 * @property {Record<string, string>} [optionalDependencies]
 * @property {Record<string, string>} [peerDependencies]
 * @property {Record<string, { optional?: boolean }>} [peerDependenciesMeta]
 */

/**
 * For each package that these workspaces need, whether it is there in its locked version. An optional one counts only
 * if it is there. Judged by what is on disk, not by a stamp, so an install made by hand counts too.
 * @param {string[]} workspaces Their folders, with "" for the checkout itself.
 */
export function lockedPackages(workspaces) {
  /** @type {Record<string, Locked>} */
  const locked = readJson(join(ROOT, "package-lock.json")).packages;
  /** @type {(name: string, from: string) => string} */
  const resolve = (name, from) => {
    const folder = posix.join(from, "node_modules", name);
    return folder in locked || from === "." ? folder : resolve(name, posix.dirname(from));
  };

  /** @type {Map<string, boolean>} */
  const installed = new Map();
  const visit = (/** @type {string} */ from) => {
    const entry = locked[from];
    if (!entry) return;
    const { dependencies, devDependencies, optionalDependencies = {}, peerDependencies, peerDependenciesMeta } = entry;
    const required = { ...dependencies, ...devDependencies };
    for (const name of Object.keys({ ...required, ...optionalDependencies, ...peerDependencies })) {
      const folder = resolve(name, from);
      const manifest = join(ROOT, folder, "package.json");
      const present = existsSync(manifest);
      const optional = name in optionalDependencies || (!(name in required) && peerDependenciesMeta?.[name]?.optional);
      if (installed.has(folder) || !(folder in locked) || (optional && !present)) continue;
      installed.set(folder, present && versionOf(manifest) === locked[folder]?.version);
      visit(folder);
    }
  };
  workspaces.forEach(visit);
  return [...installed.values()];
}

/** @param {string} manifest */
function versionOf(manifest) {
  try {
    return readJson(manifest).version;
  } catch {
    // npm is still writing it, or was killed while it did.
    return undefined;
  }
}
