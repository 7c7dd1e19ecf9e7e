import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Failure, ROOT, readJson, succeeds } from "../checkout.js";
import { lockedPackages } from "./lockfile.js";

// `npm install -g <git URL>` runs this script with its own settings in the environment.
const LOCAL = ["--global=false", "--location=project", `--prefix=${ROOT}`, "--dry-run=false"];

const SQLITE = "better-sqlite3";

/**
 * Without its spinner, which would write into our lines.
 * @param {string[]} args
 * @param {() => string} progress
 */
const npm = (args, progress) => succeeds("npm", [...args, ...LOCAL, "--no-progress"], { progress });

/**
 * @param {string} folder
 * @param {RegExp} names
 */
function discard(folder, names) {
  const path = join(ROOT, "node_modules", folder);
  for (const name of existsSync(path) ? readdirSync(path) : []) {
    if (names.test(name)) rmSync(join(path, name), { recursive: true });
  }
}

/** @param {{ tools: boolean }} options With `tools`, also what only the tests, lint and the benchmark use. */
export async function installPackages({ tools }) {
  const packages = () => lockedPackages(tools ? ["", "tools"] : [""]);
  if (packages().every(Boolean)) return;
  console.error(tools ? "Installing packages, with the tools and agent CLIs of the tests…" : "Installing packages…");
  // Not `npm ci`, which would throw away a compiled SQLite. Scripts are off because our own `prepare` leads back here.
  const flags = ["--no-save", "--include=dev", "--include=optional", "--ignore-scripts", "--no-audit", "--no-fund"];
  const progress = () => {
    const all = packages();
    return `${all.filter(Boolean).length} of ${all.length} packages`;
  };
  if (!(await npm(["install", ...flags, ...(tools ? [] : ["--workspaces=false"])], progress))) {
    throw new Failure("npm could not install Chief's packages. Fix what it reports above, then try again.");
  }
  // A tenth of the install, and of use only to someone who debugs Next itself.
  discard("next/dist/compiled/next-server", /\.map$/);

  const scripted = Object.keys(readJson(join(ROOT, "package.json")).allowScripts).filter(
    (name) => name !== SQLITE && existsSync(join(ROOT, "node_modules", name)),
  );
  if (!(await npm(["rebuild", ...scripted], () => `still setting up ${scripted.join(", ")}`))) {
    console.error(`Chief will run, but its tests need this to pass: npm rebuild ${scripted.join(" ")}`);
  }
}

function sqliteLoads() {
  return spawnSync(process.execPath, ["-e", `new (require("${SQLITE}"))(":memory:")`], { cwd: ROOT }).status === 0;
}

/** Needed after a first install, and after a switch to another Node. */
export async function compileSqlite() {
  if (sqliteLoads()) return;
  console.error("Setting up SQLite for this Node. If it has to be compiled, that takes a minute or two…");
  if ((await npm(["rebuild", SQLITE], () => "still setting up SQLite")) && sqliteLoads()) {
    // A rebuild starts from nothing, so what the compiler left is never used again.
    discard(`${SQLITE}/build/Release`, /^obj|\.a$/);
    return;
  }
  const tools =
    process.platform === "darwin" ? "xcode-select --install" : "sudo apt-get install -y build-essential python3";
  throw new Failure(
    `SQLite could not be set up. It needs npm's ignore-scripts setting off, and may need a compiler:\n\n  ${tools}\n\nThen try again.`,
  );
}
