import { hash, randomUUID } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { realPath, walkCheckout } from "@/lib/home";
import { archiveKind, DAY } from "@/lib/text";

// npm files a download under its hash, and looks there first for what a lockfile names. So Chief can verify such a
// file without trusting the job that left it. The rest of a cache, such as its index, can say anything.

const contentIn = (cache: string) => join(cache, "npm/_cacache/content-v2/sha512");
const MAX_BYTES = 2 ** 28;
const MAX_STORE_BYTES = 2 ** 30;
const KEPT_UNUSED = 30 * DAY;

/** Links the kept downloads that a lockfile names into an empty cache. The job can remove a link, but not write through it. */
export function lendDownloads(store: string, cache: string, lockfiles: string): void {
  const named = [...lockfiles.matchAll(/sha512-([\w+/]{86})/g)].map(([, digest = ""]) =>
    Buffer.from(digest, "base64").toString("hex"),
  );
  const now = new Date();
  for (const digest of new Set(named)) {
    if (!existsSync(join(store, digest))) continue;
    utimesSync(join(store, digest), now, now);
    const link = join(contentIn(cache), digest.slice(0, 2), digest.slice(2, 4), digest.slice(4));
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(store, digest), link);
  }
}

/** Removes the downloads that were not lent for a month, and the least recently lent of those that do not fit. */
export function pruneDownloads(store: string, maxBytes = MAX_STORE_BYTES): void {
  const files = readdirSync(store).flatMap((name) => {
    const stats = lstatSync(join(store, name), { throwIfNoEntry: false });
    return stats ? { name, size: stats.size, lentAt: stats.mtimeMs } : [];
  });
  let bytes = 0;
  for (const { name, size, lentAt } of files.sort((a, b) => b.lentAt - a.lentAt)) {
    bytes += size;
    if (bytes > maxBytes || Date.now() - lentAt > KEPT_UNUSED) rmSync(join(store, name), { force: true });
  }
}

/** Keeps the packages that a job has downloaded, if they are what their names say. */
export async function keepDownloads(store: string, cache: string): Promise<void> {
  const folder = contentIn(cache);
  if (!existsSync(folder) || realPath(folder) !== folder || !lstatSync(folder).isDirectory()) return;
  const files: string[] = [];
  await walkCheckout(folder, (path, stats) => (stats?.isFile() && stats.size <= MAX_BYTES ? files.push(path) : true));
  for (const path of files) {
    const content = await readFile(join(folder, path));
    const digest = hash("sha512", content);
    if (archiveKind(content) !== "gzip" || digest !== path.replaceAll("/", "")) continue;
    const fresh = join(store, randomUUID());
    await writeFile(fresh, content);
    await rename(fresh, join(store, digest));
  }
}
