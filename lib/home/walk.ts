import { type BigIntStats, lstatSync, readdirSync } from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";
import { unlock } from "./remove";

/** Installed packages are tens of thousands of files. Calls that wait for each are several times slower. */
const BETWEEN_BREAKS = 2000;

/**
 * Visits all that is in a checkout, each folder before what it holds, and follows no link. `visit` returns false to
 * pass over a folder's content. A name that is not text comes without `stats`.
 */
export async function walkCheckout(
  root: string,
  visit: (path: string, stats: BigIntStats | undefined) => unknown,
): Promise<void> {
  const pending = [""];
  let seen = 0;
  for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
    unlock(`${root}/${folder}`.slice(0, -1));
    for (const name of readdirSync(`${root}/${folder}`)) {
      const path = folder + name;
      if (path === ".git") continue;
      const stats = lstatSync(`${root}/${path}`, { bigint: true, throwIfNoEntry: false });
      if (visit(path, stats) !== false && stats?.isDirectory()) pending.push(`${path}/`);
      if (++seen % BETWEEN_BREAKS === 0) await breathe();
    }
  }
}
