import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { makeScratch } from "@/test/scratch";
import { openLog } from "./log";

test("colours are left out, and a secret that one cut through is masked", () => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const file = join(scratch.dir, "check.log");
  const log = openLog(file, ["hunter-two"]);
  const stream = log.stream();
  stream.push("\x1b[31mFAIL\x1b[3");
  stream.push("9m hunter\x1b[7m-two\x1b[27m\n");
  stream.end();
  expect([log.close(), readFileSync(file, "utf8")]).toEqual(["FAIL [secret]\n", "FAIL [secret]\n"]);
});

test("the end of a long output begins with a whole character", () => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const log = openLog(join(scratch.dir, "check.log"), []);
  const stream = log.stream();
  for (let line = 0; line < 1000; line++) stream.push(`${"€".repeat(1000)} ${line}\n`);
  expect(log.close()).toMatch(/^€+ 997\n€{1000} 998\n€{1000} 999\n$/);
});
