import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readRunDiff } from "@/lib/views/run-diff";
import { ROOT } from "../test/scratch";
import { subjects } from "./support/check";
import { clocked, world } from "./support/night";

const MB = 210;

/** The peak memory in MB of the largest process in a drain, git included. */
function drainPeak(w) {
  const measure = `import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> (20 if sys.platform == "darwin" else 10))`;
  const drain = [process.execPath, join(ROOT, "bin/chief.js"), "dispatch", "--drain"];
  return Number(execFileSync("python3", ["-c", measure, ...drain], { env: w.env, stdio: "pipe" }));
}

// Git would take most of the test's time to find that random bytes do not shrink.
const MAKE_BINARY = `git config core.compression 0 && head -c ${MB * 2 ** 20} /dev/urandom > huge`;

test.each([
  ["binary", MAKE_BINARY],
  ["text", `yes 'a line of text' | head -c ${MB * 2 ** 20} > huge`],
])("no process holds a huge %s file in memory", async (_, make) => {
  const w = world();
  const repo = w.project("shop");
  const moveMain = `git -C '${repo}' -c user.name=o -c user.email=o@example.com commit -q --allow-empty -m Mine`;
  w.script({ builder: ({ sh, vars }) => void sh(vars.make) }, { make: `${make} && ${moveMain}` });
  await w.approved("shop", { a: { "expect-file": "huge" } });
  expect(Math.max(drainPeak(w), drainPeak(w))).toBeLessThan(MB);
  expect(subjects(w, repo)).toEqual(["A", "Mine", "Start"]);
  expect(w.calls("reviewer")[0].prompt).toContain(`huge, which has ${MB} MB`);
  const { run, commit } = await w.show("shop/a");
  const { files } = await readRunDiff(clocked(w, Date.now()).chief, run, commit);
  expect(files).toMatchObject([{ path: "huge", lines: null, patch: "" }]);
});

test("an idle cycle does not load the huge file of a dropped order", async () => {
  const w = world();
  w.project("shop", { protect: ["huge"] });
  w.script({ builder: ({ sh, vars }) => void sh(vars.make) }, { make: MAKE_BINARY });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(await w.needs()).toMatchObject([{ kind: "final-approval" }]);
  await w.chief("drop", "shop/a");
  expect(Math.max(drainPeak(w), drainPeak(w))).toBeLessThan(MB);
});

test("an idle cycle does not go through the kept worktree of a dropped order again", async () => {
  const w = world();
  w.project("shop");
  w.script({ builder: ({ sh }) => void sh("git init -q nested && touch nested/work") });
  await w.approved("shop", { a: {} });
  await w.drain();
  await w.chief("drop", "shop/a");
  await w.drain();
  w.env.GIT_TRACE = join(w.dir, "trace");
  await w.drain();
  expect(existsSync(join(w.calls()[0].cwd, "nested/work"))).toBe(true);
  expect(existsSync(w.env.GIT_TRACE) ? readFileSync(w.env.GIT_TRACE, "utf8") : "").not.toMatch(/status|chief\/a/);
});
