import { hash } from "node:crypto";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { makeScratch } from "../../test/scratch";
import { keepDownloads } from "./npm-downloads";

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
