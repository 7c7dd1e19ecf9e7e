import assert from "node:assert/strict";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { ROOT } from "../checkout.js";

/** @typedef {{ chief: string, path: string }} Installed The program, and a PATH with the Node that it was installed for. */

/** @type {Map<string, (dir: string) => Promise<Installed>>} */
export const ROUTES = new Map([
  ["tarball", async (dir) => install(dir, [await pack(dir)])],
  // Without --install-links npm leaves a link to a temporary clone, which it then deletes.
  ["git", (dir) => install(dir, ["--install-links", `git+${pathToFileURL(ROOT)}`])],
]);

/** @param {string} dir */
async function pack(dir) {
  const { stdout } = await execa("npm", ["pack", "--json", "--pack-destination", dir], { cwd: ROOT });
  /** @type {[{ filename: string, files: { path: string }[] }]} */
  const [{ filename, files }] = JSON.parse(stdout);
  const strays = files.map((file) => file.path).filter((path) => /(^|\/)\.env|\.node$/.test(path));
  assert.deepEqual(strays, [], "The package holds secrets or binaries of this machine.");
  return join(dir, filename);
}

/**
 * npm keeps this user's own settings, for their registry.
 * @param {string} dir
 * @param {string[]} args
 * @returns {Promise<Installed>}
 */
async function install(dir, args) {
  const prefix = join(dir, "prefix");
  const path = [dirname(process.execPath), process.env.PATH].join(delimiter);
  await execa("npm", ["install", "--global", ...args], { cwd: dir, env: { PATH: path, npm_config_prefix: prefix } });
  return { chief: join(prefix, "bin", "chief"), path };
}
