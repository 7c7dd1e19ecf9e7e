import { existsSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { ROOT, readJson } from "../checkout.js";
import { hashSources } from "./hash.js";
import { withLock } from "./lock.js";
import { replaceFile } from "./replace.js";
import { buildWeb } from "./web.js";
import { buildWorkers } from "./workers.js";

const SHARED = ["db", "lib", "scripts/build", "package.json", "package-lock.json", "tsconfig.json"];

/** Each `make` fills its folder in dist/ and returns the names that it put there. */
const TARGETS = {
  workers: { make: buildWorkers, sources: [...SHARED, "workers"] },
  web: {
    make: buildWeb,
    sources: [...SHARED, "app", "components", "public", "proxy.ts", "next.config.ts", "postcss.config.js"],
  },
};

/** A process that started from an earlier build still loads its files lazily, so they outlive it for a while. */
const GRACE_MS = 60 * 60 * 1000;

/** @typedef {keyof typeof TARGETS} Target */

/**
 * @param {string} name
 * @returns {name is Target}
 */
export function isTarget(name) {
  return Object.hasOwn(TARGETS, name);
}

/**
 * Builds the targets whose sources changed. `clean` leaves nothing of earlier builds.
 * @param {Target[]} targets
 * @param {{ clean: boolean }} options
 */
export async function build(targets, { clean }) {
  for (const target of targets) await withLock(target, () => buildOne(target, clean ? 0 : GRACE_MS));
}

/**
 * @param {Target} target
 * @param {number} grace
 */
async function buildOne(target, grace) {
  const folder = join(ROOT, "dist", target);
  const stampFile = `${folder}.json`;
  const hash = hashSources(TARGETS[target].sources);
  /** @type {{ hash: string, names: string[] }} */
  let stamp = existsSync(stampFile) ? readJson(stampFile) : { hash: "", names: [] };
  const present = stamp.names.map((name) => join(folder, name)).filter(existsSync);

  if (stamp.hash !== hash || present.length < stamp.names.length) {
    stamp = { hash, names: await TARGETS[target].make(folder) };
    replaceFile(stampFile, JSON.stringify(stamp));
    for (const path of present) utimesSync(path, new Date(), new Date());
  }

  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    const expired = grace === 0 || Date.now() - statSync(path).mtimeMs > grace;
    if (expired && !stamp.names.includes(name)) rmSync(path, { recursive: true });
  }
}
