import { execFile } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../test/scratch";
import safeguards from "./safeguards.json";

const simulate = (...args) =>
  new Promise((resolve) => {
    const env = { PATH: process.env.PATH, TMPDIR: process.env.TMPDIR };
    execFile(process.execPath, [join(ROOT, "scripts/simulate.js"), ...args], { env }, (_, stdout, stderr) =>
      resolve(stderr + stdout),
    );
  });

test("the first seeds pass", { timeout: 600_000 }, async () => {
  expect(await simulate("1-8")).toMatch(/^8 seeds: .* 0 failed\.\n$/);
});

test("the first seeds pass with pull requests, and so do those that have found a fault", {
  timeout: 600_000,
}, async () => {
  expect(await simulate("1", "26", "81", "93", "98", "101", "148", "--pr")).toMatch(/^7 seeds: .* 0 failed\.\n$/);
});

test("with several orders at once, a seed that has found a fault passes", async () => {
  expect(await simulate("201", "--together")).toMatch(/^1 seeds: .* 0 failed\.\n$/);
});

test.each(Object.entries(safeguards))(
  "the oracle notices a Chief without the safeguard %s",
  async (name, { seed, rule }) => {
    expect(await simulate(String(seed), "--without", name)).toMatch(new RegExp(`^Seed ${seed}: ${rule}: `));
  },
);

test("a failure shrinks, and replays the same way", { timeout: 600_000 }, async () => {
  const { seed } = safeguards.scan;
  const [whole, again] = await Promise.all([1, 2].map(() => simulate(String(seed), "--without", "scan", "--trace")));
  const shrunk = await simulate(String(seed), "--without", "scan", "--shrink");
  const steps = (output) => Number(/"steps":(\d+)/.exec(output)[1]);
  expect(again).toBe(whole);
  expect(steps(shrunk)).toBeLessThan(steps(whole));
});
