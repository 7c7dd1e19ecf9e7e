import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { makeScratch } from "@/test/scratch";
import { openHome } from "./paths";
import { isInWorktreeRoot, makeWorktreeRoot } from "./worktree-root";

let scratch: ReturnType<typeof makeScratch>;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

const open = (CHIEF_HOME = "~/.chief", HOME = scratch.user) => openHome({ HOME, CHIEF_HOME });

test("the usual home works in ~/chief-work, which is made only when needed", () => {
  const home = open();
  expect([home.work, existsSync(home.work)]).toEqual([join(scratch.user, "chief-work"), false]);
  expect([makeWorktreeRoot(home), open().work]).toEqual([join(scratch.user, "chief-work"), home.work]);
  expect(readdirSync(scratch.user).sort()).toEqual([".chief", "chief-work"]);
});

test("a home without a dot folder keeps work/", () => {
  expect(makeWorktreeRoot(open("~/my.chief"))).toBe(join(scratch.user, "my.chief/work"));
});

test("no two homes share a folder, and none has a dot folder in its path", () => {
  const hidden = join(scratch.dir, ".users/me");
  const homes = [open(), open("~/.chief2"), open("~/.config/chief"), open("~/.chief", hidden), open("~/chief", hidden)];
  const folders = homes.map(makeWorktreeRoot);
  expect(new Set(folders).size).toBe(homes.length);
  expect(folders.filter((folder) => folder.includes("/.") || !folder.startsWith(scratch.dir))).toEqual([]);
});

test.each([
  ["folder", (path) => scratch.write(path, { "notes.txt": "mine" })],
  ["empty folder", (path) => mkdirSync(path)],
  ["file", (path) => scratch.write("/", { [path]: "mine" })],
  ["dangling link", (path) => symlinkSync("nowhere", path)],
])("the owner's %s of that name is left alone, also if it is made after Chief's start", (_, make) => {
  const home = open();
  const theirs = join(scratch.user, "chief-work");
  make(theirs);
  expect([makeWorktreeRoot(home), home.work]).toEqual([`${theirs}-2`, `${theirs}-2`]);
  expect([isInWorktreeRoot(`${theirs}/shop`, home), isInWorktreeRoot(`${theirs}-2/shop`, home)]).toEqual([false, true]);
  rmSync(theirs, { recursive: true });
  expect(open().work).toBe(`${theirs}-2`);
});
