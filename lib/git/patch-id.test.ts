import { execFileSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { afterEach, beforeEach, expect, test } from "vitest";
import { makeScratch } from "@/test/scratch";
import { diffOf, showCommits } from "./diff";
import { patchId } from "./patch-id";
import { HUGE_BYTES } from "./settings";

let scratch: ReturnType<typeof makeScratch>;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

/** What 0.1.0 stored for the last commit. */
function releasedId(cwd) {
  const args = ["-c", "core.quotePath=false", "diff-tree", "-p", "--binary", "--no-renames", "HEAD~", "HEAD"];
  const lines = execFileSync("git", args, { cwd, env: scratch.env, encoding: "latin1", maxBuffer: 2 ** 26 })
    .slice(0, -1)
    .split("\n")
    .filter((line) => !line.startsWith("index "))
    .map((line) => (line.startsWith("@@ ") ? "@@" : line));
  return createHash("sha256").update(lines.join("\n"), "latin1").digest("hex").slice(0, 24);
}

test.each([
  ["text", { "README.md": "index x\n@@ y\nBinary files z\n", "é.txt": "no newline", empty: "" }],
  ["long lines", { "a.txt": `${"é".repeat(200_000)}\r\n\n${"line\n".repeat(50_000)}` }],
  ["binary files", { "a.bin": Buffer.concat([Buffer.of(0), randomBytes(300_000)]), "z.txt": "z\n" }],
])("the id of a change with %s is the one that 0.1.0 stored", async (_, files) => {
  const dir = scratch.repo("shop");
  scratch.commit(dir, files);
  expect(await patchId({ dir, env: scratch.env }, "HEAD~", "HEAD")).toBe(releasedId(dir));
});

test("a huge file counts by its content on any base, and the reviewer is told its size", async () => {
  const dir = scratch.repo("shop");
  const repo = { dir, env: scratch.env };
  const idOf = (last) => {
    scratch.commit(dir, { "huge.txt": `${"x".repeat(HUGE_BYTES)}${last}` });
    return patchId(repo, "HEAD~", "HEAD");
  };
  const first = await idOf("a");
  const diff = await diffOf(repo, "HEAD~", "HEAD");
  expect([diff.length < 1000, diff]).toEqual([true, expect.stringContaining("huge.txt, which has 16 MB")]);
  const shown = await showCommits(repo, scratch.git(dir, "rev-list", "HEAD").split("\n"));
  expect(shown).toMatch(/^commit .*Owner's work\s+commit .*Start.*\+# shop.*huge.txt, which has 16 MB/s);
  scratch.git(dir, "reset", "-q", "--hard", "HEAD~");
  expect(await idOf("b")).not.toBe(first);
  scratch.git(dir, "reset", "-q", "--hard", "HEAD~");
  scratch.commit(dir, { "other.txt": "x" });
  expect(await idOf("a")).toBe(first);
});
