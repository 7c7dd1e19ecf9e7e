import { readdirSync, readFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { build } from "esbuild";
import { Failure, ROOT, readJson } from "../checkout.js";
import { replaceFile } from "./replace.js";
import { skipIndexes } from "./skip-indexes.js";

/** Bundled CommonJS packages call `require` for Node's own modules, which an ES module does not have. */
const REQUIRE =
  'import { createRequire as __makeRequire } from "node:module"; const require = __makeRequire(import.meta.url);';

/** The modules of the commands that bin/quick.js starts. */
const QUICK_COMMANDS = ["./add", "./log", "./queue"];

/** @type {import("esbuild").Plugin} */
const onlyQuickCommands = {
  name: "only-quick-commands",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\./ }, ({ kind, importer, path }) =>
      kind === "dynamic-import" && basename(importer) === "program.ts" && !QUICK_COMMANDS.includes(path)
        ? { external: true }
        : undefined,
    ),
};

/** @param {string} folder */
export async function buildWorkers(folder) {
  const entries = readdirSync(join(ROOT, "workers")).filter((name) => /(?<!\.test)\.ts$/.test(name));
  const common = /** @type {const} */ ({
    absWorkingDir: ROOT,
    bundle: true,
    platform: "node",
    target: "node26",
    external: Object.keys(readJson(join(ROOT, "package.json")).dependencies),
    write: false,
  });
  const builds = await Promise.all([
    build({
      ...common,
      entryPoints: entries.map((name) => `workers/${name}`),
      outdir: folder,
      chunkNames: "chunk-[hash]",
      splitting: true,
      // A process keeps its source in memory. Names stay, for stack traces.
      minifyWhitespace: true,
      lineLimit: 200,
      format: "esm",
      banner: { js: REQUIRE },
      plugins: [skipIndexes],
    }),
    build({
      ...common,
      entryPoints: ["workers/cli.ts"],
      outfile: join(folder, "quick.cjs"),
      format: "cjs",
      minify: true,
      define: { "import.meta.url": "__url" },
      supported: { "dynamic-import": false },
      plugins: [onlyQuickCommands, skipIndexes],
    }),
  ]).catch(() => {
    throw new Failure(
      "The CLI and dispatcher did not build; the errors are above. Any earlier build is still in place.",
    );
  });
  const outputFiles = builds.flatMap((each) => each.outputFiles);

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
