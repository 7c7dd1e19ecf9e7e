import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { world } from "./support/night";

test("an approved order is built, checked, reviewed and landed as one commit, and nothing is left behind", async () => {
  const w = world();
  const repo = w.project(
    "shop",
    { briefing: "Prices are in cents." },
    { "README.md": "shop\n", ".gitignore": "CLAUDE.md\n" },
  );
  w.write(repo, { "CLAUDE.md": "Never use floats." });
  await w.approved("shop", { limit: { title: "Raise the limit" } });
  await w.chief("dispatch");

  const main = w.git(repo, "rev-parse", "main");
  expect(await w.show("shop/limit")).toMatchObject({ state: "done", commit: main, branch: "chief/limit" });
  expect(w.git(repo, "log", "--format=%s")).toBe("Raise the limit\nStart");
  expect(existsSync(join(repo, "limit.txt"))).toBe(true);
  expect(await w.json("log")).toMatchObject([
    { order: "shop/limit", commit: main, outcome: "merged, nothing to deploy", costUsd: null },
  ]);
  expect(await w.needs()).toEqual([]);

  expect(w.calls().map((call) => call.role)).toEqual(["builder", "reviewer"]);
  for (const { prompt } of w.calls()) expect(prompt).toMatch(/Never use floats\.\s+Prices are in cents\./);
  expect(w.calls("reviewer")[0].prompt).toContain("+shop/limit 1");
  expect(w.calls("reviewer")[0].prompt).not.toContain("Built limit");

  expect(w.git(repo, "worktree", "list").split("\n")).toHaveLength(1);
  expect(w.git(repo, "branch", "--format=%(refname:short)")).toBe("main");
  expect(readdirSync(join(w.home, "work/shop"))).toEqual([]);
  expect(readdirSync(join(w.home, "scratch"))).toEqual([]);
});
