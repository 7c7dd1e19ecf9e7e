import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Failure, ROOT, readJson, succeeds } from "../checkout.js";
import { lockedPackages } from "./lockfile.js";

// `npm install -g <git URL>` runs this script with its own settings in the environment.
const LOCAL = ["--global=false", "--location=project", `--prefix=${ROOT}`, "--dry-run=false"];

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
  // Not `npm ci`, which would throw away all that is there. Scripts are off because our own `prepare` leads back here.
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

  const scripted = Object.keys(readJson(join(ROOT, "package.json")).allowScripts).filter((name) =>
    existsSync(join(ROOT, "node_modules", name)),
  );
  if (!(await npm(["rebuild", ...scripted], () => `still setting up ${scripted.join(", ")}`))) {
    console.error(`Chief will run, but its tests need this to pass: npm rebuild ${scripted.join(" ")}`);
  }
}
