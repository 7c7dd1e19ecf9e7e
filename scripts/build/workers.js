import { readdirSync, readFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { build } from "esbuild";
import { Failure, ROOT, readJson } from "../checkout.js";
import { replaceFile } from "./replace.js";

/** Bundled CommonJS packages call `require` for Node's own modules, which an ES module does not have. */
const REQUIRE =
  'import { createRequire as __makeRequire } from "node:module"; const require = __makeRequire(import.meta.url);';

/** @param {string} folder */
export async function buildWorkers(folder) {
  const entries = readdirSync(join(ROOT, "workers")).filter((name) => /(?<!\.test)\.ts$/.test(name));
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: entries.map((name) => `workers/${name}`),
    outdir: folder,
    chunkNames: "chunk-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    external: Object.keys(readJson(join(ROOT, "package.json")).dependencies),
    banner: { js: REQUIRE },
    write: false,
  }).catch(() => {
    throw new Failure(
      "The CLI and dispatcher did not build; the errors are above. Any earlier build is still in place.",
    );
  });

  copyMigrations(join(folder, "migrations"));
  // Chunks go first, so that no entry ever names one that is not there yet.
  const isEntry = (/** @type {{ path: string }} */ file) => Number(!basename(file.path).startsWith("chunk-"));
  for (const file of outputFiles.toSorted((a, b) => isEntry(a) - isEntry(b))) replaceFile(file.path, file.contents);
  return ["migrations", ...outputFiles.map((file) => relative(folder, file.path))];
}

/** @param {string} to */
function copyMigrations(to) {
  const from = join(ROOT, "db", "migrations");
  // The journal names the others, so it goes last.
  for (const name of [...readdirSync(from).filter((file) => file.endsWith(".sql")), "meta/_journal.json"]) {
    replaceFile(join(to, name), readFileSync(join(from, name)));
  }
}
