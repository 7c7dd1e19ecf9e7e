import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { parseConfig } from "@/lib/config/load";
import { openHome } from "@/lib/home/paths";
import { makeScratch } from "@/test/scratch";
import { discoverProjects, rootProblems } from "./discover";

let scratch: ReturnType<typeof makeScratch>;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

const discover = (yaml) => {
  const home = openHome(scratch.env);
  return discoverProjects(parseConfig(yaml, home), home);
};
const names = (yaml) => discover(yaml).map(({ name }) => name);

test("lists the repos directly under a root, by name in NFC", () => {
  const shop = scratch.repo("shop");
  scratch.repo("cafe\u0301");
  scratch.repo("old/deep");
  scratch.write(scratch.user, { "code/notes.txt": "x", "code/broken/.git": "garbage" });
  expect(names("roots: [~/code, ~/code/]")).toEqual(["broken", "café", "shop"]);
  expect(discover("roots: ~/code/shop")).toEqual([{ name: "shop", path: shop, problem: null }]);
});

test("follows a link, but lists no repo twice", () => {
  const far = scratch.repo("../far");
  symlinkSync(far, join(scratch.user, "code/../link"));
  symlinkSync(scratch.repo("shop"), join(scratch.user, "code/alias"));
  symlinkSync(far, join(scratch.user, "code/blog"));
  symlinkSync("loop", join(scratch.user, "code/loop"));
  expect(discover("roots: ~/code")).toMatchObject([{ name: "blog", path: far }, { name: "shop" }]);
  expect(names("roots: ~/code\nprojects: { site: { path: ~/link } }")).toEqual(["shop", "site"]);
});

test("an entry without a path stands for the repo of its name, or has a problem", () => {
  const shop = scratch.repo("shop");
  expect(discover("roots: ~/code\nprojects:\n  shop:\n  typo:")).toEqual([
    { name: "shop", path: shop, problem: null },
    { name: "typo", path: "", problem: expect.stringContaining("Set projects.typo.path") },
  ]);
});

test("an entry in another letter case is not passed over in silence", () => {
  const shop = scratch.repo("shop");
  expect(discover("roots: ~/code\nprojects:\n  Shop:")).toEqual([
    { name: "shop", path: shop, problem: expect.stringContaining('settings for "Shop"') },
  ]);
});

test("ignore leaves a repo out, by name or by path", () => {
  for (const name of ["a", "b", "c"]) scratch.repo(name);
  const entries = "{ a: { ignore: yes }, x: { path: ~/code/b, ignore: yes }, gone: { ignore: yes } }";
  expect(names(`roots: ~/code\nprojects: ${entries}`)).toEqual(["c"]);
});

test("a worktree of a listed repo and Chief's own repos are not projects", () => {
  scratch.git(scratch.repo("shop"), "worktree", "add", "../shop-fix");
  scratch.repo("../.chief");
  scratch.repo("../.chief/ledger");
  expect(names("roots: [~/code, ~, ~/.chief]")).toEqual(["shop"]);
  expect(names("roots: ~/code/shop-fix")).toEqual(["shop-fix"]);
  expect(discover("projects: { x: { path: ledger } }")[0].problem).toContain("Chief's own");
});

test("two repos with one name both wait for the owner, in whatever order the roots stand", () => {
  const mine = scratch.repo("shop");
  const theirs = scratch.repo("../work/shop");
  const found = discover("roots: [~/code, ~/work]");
  expect(found).toEqual([
    { name: "shop@code", path: mine, problem: expect.stringContaining(`same name as ${theirs}`) },
    { name: "shop@work", path: theirs, problem: expect.stringContaining(`same name as ${mine}`) },
  ]);
  expect(discover("roots: [~/work, ~/code]")).toEqual(found);
  expect(discover("roots: [~/code, ~/work]\nprojects: { client: { path: ~/work/shop } }")).toEqual([
    { name: "client", path: theirs, problem: null },
    { name: "shop", path: mine, problem: null },
  ]);
  expect(discover("roots: [~/code]\nprojects: { shop: { path: ~/work/shop } }")).toMatchObject([
    { name: "shop", path: theirs, problem: null },
    { name: "shop@code", path: mine },
  ]);
});

test("one repo configured twice works under one name only", () => {
  scratch.repo("shop");
  const found = discover("projects: { a: { path: ~/code/shop }, b: { path: ~/code/shop/ } }");
  expect(found.map(({ problem }) => problem)).toEqual([null, expect.stringContaining('already the project "a"')]);
});

test("a root that cannot be listed is named, and spoils no other", () => {
  scratch.repo("shop");
  scratch.write(scratch.user, { file: "x" });
  mkdirSync(join(scratch.user, "empty"));
  const yaml = "roots: [~/gone, ~/file, ~/empty, ~/code]";
  expect(names(yaml)).toEqual(["shop"]);
  expect(rootProblems(parseConfig(yaml, openHome(scratch.env)))).toEqual([
    expect.stringContaining("/gone does not exist"),
    expect.stringContaining("/file is not a folder"),
  ]);
});
