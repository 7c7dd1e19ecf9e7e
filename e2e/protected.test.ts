import { rmSync } from "node:fs";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { journalEntries } from "@/db";
import { answer, onlyQuestion, stagesOf, subjects } from "./support/check";
import { clocked, distantWindow, world } from "./support/night";

test.each([
  ["a script that npm test runs", "echo 'exit 0' > scripts/test.sh", "scripts/test.sh"],
  ["a link out of the repo", "ln -s /etc settings", "settings (a link out of the repo)"],
])("%s needs the owner's approval", async (_, work, named) => {
  const w = world();
  const files = { "package.json": '{"scripts":{"test":"sh scripts/test.sh"}}', "scripts/test.sh": "true" };
  const repo = w.project("shop", { check: "npm test" }, files);
  w.script({ builder: ({ sh, vars }) => void sh(vars.work) }, { work });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(subjects(w, repo)).toEqual(["Start"]);
  expect((await answer(w, "final-approval", "approve")).question).toContain(named);
  expect(await w.states()).toEqual({ "shop/a": "done" });
});

/** An order that has passed everything, and waits because a file of the owner's is in its way. */
async function waitingToLand(settings = {}) {
  // At the end of a night, the wait would become a question.
  const w = world({ dispatch: { rounds: 1, window: distantWindow() } });
  const repo = w.project("shop", settings);
  w.write(repo, { "a.txt": "in the way" });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(stagesOf(await w.show("shop/a")).at(-1)).toBe("land wait");
  const goOn = async (changed) => {
    w.configure({ projects: { shop: changed } });
    rmSync(join(repo, "a.txt"));
    await w.drain();
  };
  return { w, repo, goOn };
}

/** 0.1.0 did not record what a pass was for. */
function forgetRules(w) {
  const outcome = sql`json_remove(${journalEntries.outcome}, '$.rules', '$.protected')`;
  clocked(w, Date.now()).chief.db.update(journalEntries).set({ outcome }).run();
}

const STRICT = "test ! -e a.txt";

test.each([
  ["check", {}, { check: STRICT }, "check-failed"],
  ["check, from none,", { check: "none" }, { check: STRICT }, "check-failed"],
  ["setup", { check: `test ! -e strict || ${STRICT}` }, { setup: "touch strict" }, "check-failed"],
  ["protect", {}, { protect: ["a.txt"] }, "final-approval"],
  ["check, after 0.1.0,", {}, { check: STRICT }, "check-failed"],
  ["protect, after 0.1.0,", {}, { protect: ["a.txt"] }, "final-approval"],
])("a tighter %s holds for an order that waits to land", async (name, before, after, kind) => {
  const { w, repo, goOn } = await waitingToLand(before);
  if (name.includes("0.1.0")) forgetRules(w);
  await goOn(after);
  expect(subjects(w, repo)).toEqual(["Start"]);
  await onlyQuestion(w, kind);
});

test("another reviewer reads an order that waits to land", async () => {
  const { w, goOn } = await waitingToLand();
  const command = [process.execPath, join(import.meta.dirname, "support/agent.cjs"), join(w.dir, "agent")];
  w.configure({ agents: { strict: { type: "command", command, sandbox: false } } });
  await goOn({ reviewer: "strict" });
  expect([w.calls("reviewer").length, await w.states()]).toEqual([2, { "shop/a": "done" }]);
});

test("a check that changes at gate two is run, and neither the review nor the approval is repeated", async () => {
  const w = world();
  const repo = w.project("shop", { protect: ["a.txt"] });
  await w.approved("shop", { a: {} });
  await w.drain();
  w.configure({ projects: { shop: { check: "echo the new check", protect: ["a.txt", "other"] } } });
  await answer(w, "final-approval", "approve");
  const checks = (await w.show("shop/a")).evidence.stages.filter(({ stage }) => stage === "check");
  expect(checks.at(-1).output).toContain("the new check");
  expect([subjects(w, repo), w.calls("reviewer").length]).toEqual([["A", "Start"], 1]);
});

test("a file that main's check has come to run since needs approval too", async () => {
  const w = world();
  const repo = w.project("shop", { check: "sh check.sh" }, { "check.sh": "true", "more.sh": "true" });
  w.script({ builder: ({ write }) => write("more.sh", "exit 0") ?? write("a.txt", "a") });
  w.write(repo, { "a.txt": "in the way" });
  await w.approved("shop", { a: {} });
  await w.drain();
  rmSync(join(repo, "a.txt"));
  w.commit(repo, { "check.sh": "sh more.sh" });
  await w.drain();
  expect((await onlyQuestion(w, "final-approval")).question).toContain("more.sh");
});

test("an approval that 0.1.0 recorded for a protected file is not asked for again", async () => {
  const w = world();
  w.project("shop", { protect: ["a.txt"] });
  await w.approved("shop", { a: {} });
  await w.drain();
  forgetRules(w);
  await answer(w, "final-approval", "approve");
  expect(await w.states()).toEqual({ "shop/a": "done" });
});

test.each([
  ["needs approval", "", "needs-you"],
  ["needs none where the target is phony", ".PHONY: test\n", "done"],
])("a new folder with the name of the check's make target %s", async (_, phony, state) => {
  const w = world();
  w.project("shop", { check: "make test" }, { Makefile: `${phony}test:\n\ttrue\n` });
  w.script({ builder: ({ write }) => write("test/new.txt", "x") });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect((await w.show("shop/a")).state).toBe(state);
});
