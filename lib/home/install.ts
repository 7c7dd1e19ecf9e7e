import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { ChiefError } from "@/lib/errors";

/**
 * The checkout or the installed package. This code runs from the source tree, from a chunk in dist/workers and from
 * Next's bundle in dist/web, each at another depth, so it looks upwards.
 */
export function installRoot(): string {
  const here = fileURLToPath(import.meta.url);
  for (let folder = dirname(here); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(/* turbopackIgnore: true */ folder, "bin", "chief.js"))) return folder;
  }
  throw new ChiefError(
    "storage",
    `Chief's program files are missing above ${here}. Your data is safe. Install Chief again.`,
  );
}

function installed(...path: string[]): string {
  return join(/* turbopackIgnore: true */ installRoot(), ...path);
}

/** The `chief` program, to be run with `process.execPath`. */
export function chiefBin(): string {
  return installed("bin", "chief.js");
}

/** The bundle of `workers/<name>.ts`. */
export function workerEntry(name: string): string {
  return installed("dist", "workers", `${name}.js`);
}

/** The folder of the latest dashboard build. */
export function webBuild(): string {
  const stamp = installed("dist", "web.json");
  if (!existsSync(stamp)) {
    throw new ChiefError(
      "storage",
      `The dashboard is not built. Run "npm run build" in ${installRoot()}, then try again.`,
    );
  }
  const { names }: { names: [string] } = JSON.parse(readFileSync(stamp, "utf8"));
  return installed("dist", "web", names[0]);
}
