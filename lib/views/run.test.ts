import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { clocked, world } from "@/e2e/support/night";
import { updateRun } from "@/lib/runs/store";
import { readRun } from "./run";
import { readRunDiff } from "./run-diff";
import { readRunTranscript } from "./run-transcript";

async function ran(builder, { files = undefined, art = "autonomous" } = {}) {
  const w = world();
  const repo = w.project("shop", {}, files);
  if (builder) w.script({ builder });
  await w.orders("shop", { job: { art } });
  if (art === "autonomous") await w.chief("approve", "shop/job");
  await w.chief("run", "shop/job");
  const { chief } = clocked(w, Date.now());
  const run = await readRun(chief, 1);
  return { w, repo, chief, run, diff: (file = undefined) => readRunDiff(chief, 1, run.shown, { file }) };
}

test("each file gets its own hunks, whatever its name or kind, also once main has moved on", async () => {
  const { w, repo, diff } = await ran(
    ({ write, fs }) => {
      fs.renameSync("old.txt", "new name.txt");
      fs.rmSync("link");
      fs.symlinkSync("z.txt", "link");
      write('a "b"\t\u00fc.txt', "diff --git a/x b/x\n");
      write("image.bin", "\0\u0001");
      write("z.txt", "last\n");
    },
    { files: { "old.txt": "one\ntwo\n", link: "plain\n" } },
  );
  w.commit(repo, { "later.txt": "x" });
  expect((await diff()).files).toMatchObject([
    { path: 'a "b"\t\u00fc.txt', patch: "@@ -0,0 +1 @@\n+diff --git a/x b/x" },
    { path: "image.bin", lines: null, patch: "" },
    { path: "link", patch: expect.stringMatching(/-plain\n@@.*\n\+z\.txt/) },
    { path: "new name.txt", renamedFrom: "old.txt", patch: "" },
    { path: "z.txt", patch: "@@ -0,0 +1 @@\n+last" },
  ]);
});

test("a huge change is bounded, and says what it leaves out", async () => {
  const { diff } = await ran(({ write }) => {
    write("a-long.txt", "line\n".repeat(9000));
    write("b-minified.js", "x".repeat(50_000));
    write("c-dump.sql", "y".repeat(2_000_000));
    for (let n = 0; n < 400; n++) write(`many/${n}.txt`, `${n}\n`);
  });
  const all = await diff();
  expect(JSON.stringify(all).length).toBeLessThan(60_000);
  expect(all.total.files).toBe(403);
  expect(all.files.slice(0, 3)).toMatchObject([{ patch: null }, { cut: true }, { lines: null }]);
  const [long] = (await diff("a-long.txt")).files;
  expect([long.patch.split("\n").length, long.cut]).toEqual([4000, true]);
});

test("only a run's own commits and logs can be read", async () => {
  const { chief, run } = await ran();
  await expect(readRunDiff(chief, 1, "--output=x")).rejects.toThrow("made no commit");
  await expect(readRunTranscript(chief, 2, run.jobs[0].id, 0)).rejects.toThrow("no such call");
  rmSync(chief.home.logs, { recursive: true });
  expect(await readRunTranscript(chief, 1, run.jobs[0].id, 0)).toMatchObject({ gone: true, ended: true });
});

test("gate two shows the commit that approving would accept, even if the branch has moved", async () => {
  const { w, repo, chief, run } = await ran(undefined, { art: "dialog" });
  const asked = w.git(repo, "rev-parse", "chief/job");
  expect(run.gate).toMatchObject({ commit: asked, message: "Job\n\nBuilt job." });
  updateRun(chief, 1, { head: { commit: w.commit(repo, { "other.txt": "x" }), patch: "another" } });
  expect(await readRun(chief, 1)).toMatchObject({ shown: asked, gate: { commit: asked } });

  rmSync(join(repo, ".git"), { recursive: true });
  expect(await readRun(chief, 1)).toMatchObject({ gate: null, question: { kind: "final-approval" } });
});
