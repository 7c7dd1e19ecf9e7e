import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openHome } from "@/lib/home/paths";
import { makeScratch } from "@/test/scratch";
import { diagnoseDisk, examineGit } from "./machine";

test.each([
  ["echo git version 2.9.5", "fault"],
  ["echo git version 2.30.9", "fault"],
  ["echo git version 2.31.0", "ok"],
  ["echo 'git version 2.39.5 (Apple Git-154)'", "ok"],
  ["echo git version 2.100.1", "ok"],
  ["echo git version 3.0", "ok"],
  ["echo 'xcrun: error: invalid active developer path' >&2; exit 1", "fault"],
  [null, "fault"],
])("a git that does `%s` is %s, and the lowest version is named", async (script, level) => {
  const { dir, env, write, remove } = makeScratch();
  onTestFinished(remove);
  if (script) write(dir, { "bin/git": `#!/bin/sh\n${script}\n` });
  const found = await examineGit(openHome(env), { ...env, PATH: join(dir, "bin") });
  expect(found.level).toBe(level);
  expect(found.fix ?? found.text).toContain("2.31 or later");
});

test("little room on the disk warns, and almost none is a fault", () => {
  expect([0.1, 1, 50].map((gb) => diagnoseDisk(gb * 2 ** 30, "/home").level)).toEqual(["fault", "warning", "ok"]);
});
