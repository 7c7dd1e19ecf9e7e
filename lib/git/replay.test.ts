import { afterAll, expect, test } from "vitest";
import { makeScratch } from "@/test/scratch";
import { followLines, replayedTree } from "./replay";

const scratch = makeScratch();
afterAll(() => scratch.remove());

const text = (words: string) => `${words.split(" ").join("\n")}\n`;
const dir = scratch.repo("shop", { "a.txt": text("a b c d e f g"), "gone.txt": "x\n", "b.bin": "\0one" });
const repo = { dir, env: scratch.env };
const base = scratch.git(dir, "rev-parse", "HEAD");

function branch(files: Record<string, string>, ...removed: string[]) {
  scratch.git(dir, "checkout", "-q", "--detach", base);
  for (const path of removed) scratch.git(dir, "rm", "-q", path);
  return scratch.commit(dir, files);
}

test("a change is replayed on a newer main, wins each conflict, and leaves the repo as it was", async () => {
  const change = branch({ "a.txt": text("a b c MINE e f G"), "b.bin": "\0mine", "new one.txt": "n\n" }, "gone.txt");
  const main = branch({
    "a.txt": text("A b c THEIRS e f g"),
    "b.bin": "\0theirs",
    "gone.txt": "y\n",
    "main.txt": "m\n",
  });
  const tree = await replayedTree(repo, base, change, main);
  expect(scratch.git(dir, "ls-tree", "--name-only", tree).split("\n")).toEqual([
    "a.txt",
    "b.bin",
    "main.txt",
    "new one.txt",
  ]);
  expect(scratch.git(dir, "show", `${tree}:a.txt`)).toBe(text("A b c MINE e f G").trim());
  expect(scratch.git(dir, "show", `${tree}:b.bin`)).toBe("\0mine");
  expect(scratch.git(dir, "status", "--porcelain")).toBe("");
});

test("a line is followed to where it is now, to what replaced it, or to nowhere", async () => {
  const later = branch({ "a.txt": text("new a b C d f more g") }, "gone.txt");
  const follow = await followLines(repo, base, later, ["a.txt", "a.txt"]);
  expect([1, 3, 5, 6, 7].map(follow)).toEqual([
    { line: 2, changed: false },
    { line: 4, changed: true },
    { line: null, changed: true },
    { line: 6, changed: false },
    { line: 8, changed: false },
  ]);
  expect((await followLines(repo, base, later, ["gone.txt", "gone.txt"]))(1)).toEqual({ line: null, changed: true });
});
