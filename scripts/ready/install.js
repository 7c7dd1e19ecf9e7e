import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure, ROOT, readJson, succeeds } from "../checkout.js";

// `npm install -g <git URL>` runs this script with its own settings in the environment.
const LOCAL = ["--global=false", "--location=project", `--prefix=${ROOT}`, "--dry-run=false"];

const SQLITE = "better-sqlite3";

/** Judged by what is on disk, not by a stamp, so an install made by hand counts too. */
function matchesLockfile() {
  /** @type {Record<string, { version: string, optional?: boolean }>} */
  const locked = readJson(join(ROOT, "package-lock.json")).packages;
  return Object.entries(locked).every(([folder, { version, optional }]) => {
    const manifest = join(ROOT, folder, "package.json");
    return existsSync(manifest) ? folder === "" || readJson(manifest).version === version : optional;
  });
}

export function installPackages() {
  if (matchesLockfile()) return;
  console.error("Installing packages…");
  // Not `npm ci`, which would throw away a compiled SQLite. Scripts are off because our own `prepare` leads back here.
  const flags = ["--no-save", "--include=dev", "--include=optional", "--ignore-scripts", "--no-audit", "--no-fund"];
  if (!succeeds("npm", ["install", ...flags, ...LOCAL])) {
    throw new Failure("npm could not install Chief's packages. Fix what it reports above, then try again.");
  }
  const tools = Object.keys(readJson(join(ROOT, "package.json")).allowScripts).filter((name) => name !== SQLITE);
  if (!succeeds("npm", ["rebuild", ...tools, ...LOCAL])) {
    console.error(`Chief will run, but its tests need this to pass: npm rebuild ${tools.join(" ")}`);
  }
}

function sqliteLoads() {
  return spawnSync(process.execPath, ["-e", `new (require("${SQLITE}"))(":memory:")`], { cwd: ROOT }).status === 0;
}

/** Needed after a first install, and after a switch to another Node. */
export function compileSqlite() {
  if (sqliteLoads()) return;
  console.error("Setting up SQLite for this Node. If it has to be compiled, that takes a minute or two…");
  if (succeeds("npm", ["rebuild", SQLITE, ...LOCAL]) && sqliteLoads()) return;
  const tools =
    process.platform === "darwin" ? "xcode-select --install" : "sudo apt-get install -y build-essential python3";
  throw new Failure(
    `SQLite could not be set up. It needs npm's ignore-scripts setting off, and may need a compiler:\n\n  ${tools}\n\nThen try again.`,
  );
}
