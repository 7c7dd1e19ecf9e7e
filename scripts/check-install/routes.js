import assert from "node:assert/strict";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { onPath } from "../browser.js";
import { Failure, ROOT } from "../checkout.js";

/** @typedef {{ chief: string, path: string }} Installed The program, and a PATH with the Node that it was installed for. */

/** @type {Map<string, (dir: string) => Promise<Installed>>} */
export const ROUTES = new Map([
  ["tarball", async (dir) => install(dir, [await packOnce(dir)])],
  // Without --install-links npm leaves a link to a temporary clone, which it then deletes.
  ["git", (dir) => install(dir, ["--install-links", `git+${pathToFileURL(ROOT)}`])],
  [
    "node24",
    async (dir) => {
      const node = await fetchNode(dir, 24);
      return install(dir, [await packOnce(dir)], node);
    },
  ],
]);

/** @type {Promise<string> | undefined} */
let tarball;

/** @param {string} dir */
function packOnce(dir) {
  tarball ??= pack(dir);
  return tarball;
}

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
 * @param {string} dir
 * @param {number} major
 */
async function fetchNode(dir, major) {
  if (!onPath("micromamba")) throw new Failure(`micromamba is needed to fetch Node ${major}, and is not on the PATH.`);
  const prefix = join(dir, "node");
  await execa("micromamba", [
    "create",
    "--yes",
    "--quiet",
    "--prefix",
    prefix,
    "--channel",
    "conda-forge",
    `nodejs=${major}`,
  ]);
  return prefix;
}

/**
 * npm keeps this user's own settings, for their registry.
 * @param {string} dir
 * @param {string[]} args
 * @param {string} [nodePrefix]
 * @returns {Promise<Installed>}
 */
async function install(dir, args, nodePrefix) {
  const prefix = join(dir, "prefix");
  const path = [nodePrefix ? join(nodePrefix, "bin") : dirname(process.execPath), process.env.PATH].join(delimiter);
  // An addon must be compiled against the headers of the Node that will load it.
  const env = { PATH: path, npm_config_prefix: prefix, ...(nodePrefix && { npm_config_nodedir: nodePrefix }) };
  await execa("npm", ["install", "--global", ...args], { cwd: dir, env });
  return { chief: join(prefix, "bin", "chief"), path };
}
