import { randomBytes } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { Failure, ROOT, readJson, succeeds } from "../checkout.js";
import { replaceFile } from "./replace.js";

const NEXT = join(ROOT, ".next");
const STANDALONE = join(NEXT, "standalone");

/** Standalone output also drags in .env files, this machine's binaries and, after one dynamic path, the checkout. */
const PACKAGES = ["next", "react", "react-dom", "styled-jsx", "client-only", "@next/env", "@swc/helpers"];

/**
 * Each build gets a folder of its own, so that a running server keeps the files that it started with.
 * @param {string} folder
 */
export async function buildWeb(folder) {
  console.error("Building the dashboard…");
  const next = join(ROOT, "node_modules/next/dist/bin/next");
  const env = { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" };
  if (!(await succeeds(process.execPath, [next, "build"], { env, progress: () => "still building the dashboard" }))) {
    throw new Failure("The dashboard did not build; the errors are above. Any earlier build is still in place.");
  }

  const name = randomBytes(4).toString("hex");
  const to = join(folder, name);
  const links = join(STANDALONE, ".next", "node_modules");
  cpSync(join(STANDALONE, ".next"), join(to, ".next"), {
    recursive: true,
    filter: (path) => path !== links && !/\.(map|nft\.json)$/.test(path),
  });
  cpSync(join(NEXT, "static"), join(to, ".next", "static"), { recursive: true });
  compileEagerly(join(to, ".next", "static", "chunks"));
  if (existsSync(join(ROOT, "public"))) cpSync(join(ROOT, "public"), join(to, "public"), { recursive: true });
  for (const pkg of PACKAGES) {
    cpSync(join(STANDALONE, "node_modules", pkg), join(to, "node_modules", pkg), { recursive: true });
  }
  if (existsSync(links)) forwardLinks(links, links, join(to, ".next", "node_modules"));
  return [name];
}

/**
 * Chromium caches only the code that is compiled when a script ends, and a chunk's modules run after that. Without this
 * hint, each page load compiles React and the page again.
 * @param {string} chunks
 */
function compileEagerly(chunks) {
  for (const name of readdirSync(chunks).filter((each) => each.endsWith(".js"))) {
    const file = join(chunks, name);
    writeFileSync(file, `//# allFunctionsCalledOnLoad\n${readFileSync(file, "utf8")}`);
  }
}

/**
 * Turbopack reaches an external package through a symlink with a hashed name, and `npm pack` drops symlinks.
 * Each becomes a real package that forwards to the copy installed with Chief.
 * @param {string} links
 * @param {string} within
 * @param {string} to
 */
function forwardLinks(links, within, to) {
  for (const entry of readdirSync(within, { withFileTypes: true })) {
    const path = join(within, entry.name);
    if (entry.isDirectory()) {
      forwardLinks(links, path, to);
      continue;
    }
    const { name, type = "commonjs" } = readJson(join(realpathSync(path), "package.json"));
    if (!(name in readJson(join(ROOT, "package.json")).dependencies)) {
      throw new Failure(`Next left ${name} out of its bundle. Add it to transpilePackages in next.config.ts.`);
    }
    const forward = type === "module" ? `export * from "${name}";` : `module.exports = require("${name}");`;
    replaceFile(join(to, relative(links, path), "package.json"), JSON.stringify({ type, main: "index.js" }));
    replaceFile(join(to, relative(links, path), "index.js"), forward);
  }
}
