import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";

/**
 * Runs an everyday command from one small script and V8's cached code for it: loading and compiling modules would be
 * half of its time. Node's own compile cache leaves out the functions that were compiled as they ran, which is most.
 */
export function runQuick() {
  const url = new URL("../dist/workers/quick.cjs", import.meta.url);
  const filename = fileURLToPath(url);
  // V8 tells two scripts apart only by their length, so the name says which one the cache is for.
  const cache = `${filename}-${statSync(filename).ctimeMs}-${process.argv[2]}-${process.version}.cache`;
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const source = `(function (require, __url) {${readFileSync(filename, "utf8")}\n})`;
  const script = new Script(source, { filename, cachedData });
  if (!cachedData) {
    process.once("exit", (code) => {
      if (code === 0) save(cache, script);
    });
  }
  script.runInThisContext()(createRequire(url), url.href);
}

/** @param {string} cache @param {Script} script */
function save(cache, script) {
  try {
    writeFileSync(`${cache}.${process.pid}`, script.createCachedData(), { flush: true });
    renameSync(`${cache}.${process.pid}`, cache);
  } catch {
    // An install that the user cannot write to is only slower.
  }
}
