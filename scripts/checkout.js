import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "..");

/** A failure whose message says all there is to say, so no stack is shown. */
export class Failure extends Error {}

/** @param {string} file */
export function readJson(file) {
  return JSON.parse(readFileSync(file, "utf8"));
}

const PROGRESS_MS = 10_000;

/**
 * Runs a program in the checkout. Its output goes to stderr, which keeps stdout for `npm pack --json` and the sign-in link.
 * npm and Next are silent for long, so `progress` is shown while it runs, in lines that suit a log too.
 * @param {string} program
 * @param {string[]} args
 * @param {{ progress: () => string, env?: Record<string, string> }} options
 * @returns {Promise<boolean>}
 */
export function succeeds(program, args, { progress, env }) {
  const start = Date.now();
  const report = () => console.error(`  ${progress()} (${Math.round((Date.now() - start) / 1000)} s)`);
  const timer = setInterval(report, PROGRESS_MS);
  return new Promise((resolve) => {
    spawn(program, args, { cwd: ROOT, env: { ...process.env, ...env }, stdio: ["ignore", 2, 2] })
      .on("error", () => resolve(false))
      .on("exit", (code) => resolve(code === 0));
  }).finally(() => clearInterval(timer));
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
