import { hash } from "node:crypto";
import { mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { DAY } from "@/lib/text/duration";
import { makeScratch } from "../../test/scratch";
import { keepDownloads, lendDownloads, pruneDownloads } from "./npm-downloads";

test("a download is kept only under its own hash", async () => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const [store, cache] = [join(scratch.dir, "store"), join(scratch.dir, "cache")];
  mkdirSync(store);
  const [real, other] = [gzipSync("real"), gzipSync("other")];
  for (const digest of [real, other].map((content) => hash("sha512", content))) {
    const folder = join(cache, "npm/_cacache/content-v2/sha512", digest.slice(0, 2), digest.slice(2, 4));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, digest.slice(4)), real);
  }
  await keepDownloads(store, cache);
  expect(readdirSync(store)).toEqual([hash("sha512", real)]);
});

test("only what a lockfile names is lent, and what is lent outlasts the rest", () => {
  const { dir, remove } = makeScratch();
  onTestFinished(remove);
  const [store, cache] = [join(dir, "store"), join(dir, "cache")];
  for (const folder of [store, cache]) mkdirSync(folder);
  const digest = (name: string) => hash("sha512", name);
  for (const [name, days] of Object.entries({ named: 40, stale: 31, older: 2, newer: 1 })) {
    const then = new Date(Date.now() - days * DAY);
    writeFileSync(join(store, digest(name)), "1234");
    utimesSync(join(store, digest(name)), then, then);
  }
  const links = () =>
    readdirSync(cache, { recursive: true, withFileTypes: true }).filter((entry) => entry.isSymbolicLink());
  lendDownloads(store, cache, "");
  expect(links()).toEqual([]);
  lendDownloads(
    store,
    cache,
    ["named", "named", "absent"].map((name) => `"sha512-${hash("sha512", name, "base64")}"`).join(),
  );
  expect(links().map(({ name }) => name)).toEqual([digest("named").slice(4)]);
  pruneDownloads(store);
  expect(readdirSync(store).sort()).toEqual(["named", "older", "newer"].map(digest).sort());
  pruneDownloads(store, 8);
  expect(readdirSync(store).sort()).toEqual(["named", "newer"].map(digest).sort());
});
