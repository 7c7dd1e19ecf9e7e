import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { makeScratch } from "@/test/scratch";
import { changedPaths } from "./diff";
import { checkOutPaths, MAX_PATHSPECS, stagePaths, takePathsFrom } from "./paths";

const scratch = makeScratch();
afterAll(() => scratch.remove());

describe.each([1, MAX_PATHSPECS + 1])("beside %i other files", (count) => {
  const others = (text: string) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`many/${n}`, text]));
  function repoWith(name: string) {
    const files = { ...others("old"), "*.txt": "old", "kept.txt": "old", shape: "file", ".gitignore": "ignored" };
    const dir = scratch.repo(`${name}-${count}`, files);
    const write = (texts: Record<string, string>) => {
      for (const [path, text] of Object.entries(texts)) writeFileSync(join(dir, path), text);
    };
    const git = (...args: string[]) => scratch.git(dir, ...args);
    return {
      dir,
      repo: { dir, env: scratch.env },
      git,
      write,
      read: (path: string) => readFileSync(join(dir, path), "utf8"),
    };
  }

  test("just the named files are staged, also an ignored one and a link", async () => {
    const { dir, repo, git, write } = repoWith("stage");
    const named = { ...others("new"), "*.txt": "new", ignored: "new" };
    write({ ...named, "kept.txt": "new" });
    symlinkSync("many", join(dir, "link"));
    await stagePaths(repo, [...Object.keys(named), "link"]);
    expect(git("diff", "--name-only")).toBe("kept.txt");
    expect(git("ls-files", "--stage", "ignored", "link")).toMatch(/^100644 .*ignored\n120000 .*link$/);

    await checkOutPaths(repo, ["kept.txt"]);
    expect(git("diff", "--name-only")).toBe("");
    mkdirSync(join(dir, "git~1"));
    write({ "git~1/config": "" });
    await expect(stagePaths(repo, [...Object.keys(named), "git~1/config"])).rejects.toThrow("git~1");
  });

  test("just the named paths are taken from a commit, over whatever is in their way", async () => {
    const { dir, repo, git, write, read } = repoWith("take");
    const base = git("rev-parse", "HEAD");
    git("rm", "-q", "shape");
    const head = scratch.commit(dir, {
      ...others("new"),
      "*.txt": "new",
      "kept.txt": "new",
      "shape/in": "",
      "a/b": "",
    });
    const paths = (await changedPaths(repo, base, head)).filter((path) => path !== "kept.txt");
    write({ "many/0": "edited", "a/b": "edited", ".gitignore": "edited" });
    await takePathsFrom(repo, base, paths);
    expect(["many/0", "shape", "kept.txt", ".gitignore"].map(read)).toEqual(["old", "file", "new", "edited"]);
    expect(git("diff", "--cached", "--name-only", base)).toBe("kept.txt");
    expect(git("ls-files", "--others")).toBe("");

    mkdirSync(join(dir, "a"));
    write({ "a/b": "untracked" });
    rmSync(join(dir, "*.txt"));
    await takePathsFrom(repo, head, paths);
    expect(git("status", "--porcelain")).toBe("M .gitignore");
  });
});
