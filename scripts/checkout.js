import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "..");

/** A failure whose message says all there is to say, so no stack is shown. */
export class Failure extends Error {}

/** @param {string} file */
export function readJson(file) {
  return JSON.parse(readFileSync(file, "utf8"));
}

/**
 * Runs a program in the checkout. Its output goes to stderr, which keeps stdout for `npm pack --json` and the sign-in link.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export function succeeds(program, args, env = {}) {
  return spawnSync(program, args, { cwd: ROOT, env: { ...process.env, ...env }, stdio: ["ignore", 2, 2] }).status === 0;
}

/** @param {() => Promise<void>} script */
export async function main(script) {
  try {
    await script();
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    console.error(error instanceof Failure ? error.message : error.stack);
    process.exitCode = 1;
  }
}
