import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "../checkout.js";

/** @param {number} pid */
function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/**
 * Each contender leaves a file named after its pid and goes ahead only if it then sees no other living one.
 * Unlike one shared lock file, this needs no takeover, and so no race, after a holder was killed.
 * @param {string} name
 * @param {() => Promise<void>} work
 */
export async function withLock(name, work) {
  const folder = join(ROOT, ".cache", "locks", name);
  const mine = join(folder, String(process.pid));
  mkdirSync(folder, { recursive: true });
  for (let attempt = 0; ; attempt++) {
    writeFileSync(mine, "");
    const others = readdirSync(folder).filter((pid) => Number(pid) !== process.pid);
    const holder = others.find((pid) => isAlive(Number(pid)));
    if (!holder) {
      for (const dead of others) rmSync(join(folder, dead), { force: true });
      break;
    }
    rmSync(mine, { force: true });
    if (attempt === 10) console.error(`Waiting for another build of ${name} (process ${holder})…`);
    await sleep(50 + Math.random() * 200);
  }
  try {
    await work();
  } finally {
    rmSync(mine, { force: true });
  }
}
