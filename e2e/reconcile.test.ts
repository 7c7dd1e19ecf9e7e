import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { triage } from "@/lib/changes/triage";
import { answer, onlyQuestion, subjects, tree } from "./support/check";
import { clocked, site, world } from "./support/night";

/** An order that has stopped with its work on chief/a. */
async function stopped(w) {
  w.script({ reviewer: () => process.exit(1) });
  await w.approved("shop", { a: {} });
  await w.drain();
  await onlyQuestion(w, "crash");
  w.script();
}

test.each([
  ["a fast-forward", [["merge", "-q", "--ff-only", "chief/a"]]],
  [
    "a merge whose branch was then deleted",
    [
      ["merge", "-q", "--no-ff", "--no-edit", "chief/a"],
      ["branch", "-qd", "chief/a"],
    ],
  ],
  [
    "a squash under another message",
    [
      ["merge", "-q", "--squash", "chief/a"],
      ["commit", "-qm", "My words"],
    ],
  ],
])("a branch that the owner merged by %s goes on to release, where it is read", async (_, commands) => {
  const w = world();
  const web = await site(w);
  const repo = web.project("shop");
  await stopped(w);
  for (const command of commands) w.git(repo, ...command);
  await w.drain();
  expect(await w.show("shop/a")).toMatchObject({ state: "done", delivery: "verified" });
  expect([await w.needs(), web.log()]).toEqual([[], [w.git(repo, "rev-parse", "main")]]);
  expect(w.calls("release-reviewer")[0].prompt).toContain("+shop/a 1");
});

test("a branch that the owner has reset to main is not taken for merged", async () => {
  const w = world();
  const repo = w.project("shop");
  await stopped(w);
  w.commit(repo, { "mine.txt": "x" });
  w.git(repo, "branch", "-f", "chief/a", "main");
  await answer(w, "crash", "retry");
  await onlyQuestion(w, "no-change");
});

test("a deleted branch is noticed, and can be restored", async () => {
  const w = world();
  const repo = w.project("shop");
  await stopped(w);
  w.git(repo, "branch", "-qD", "chief/a");
  await w.drain();
  await w.drain();
  expect((await answer(w, "conflict", "retry")).question).toContain("chief/a was deleted");
  expect([await w.states(), w.calls("builder").length]).toEqual([{ "shop/a": "done" }, 1]);
});

test("a commit that has left main is no longer done, is saved on a branch, and can land again", async () => {
  const w = world();
  const repo = w.project("shop");
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  w.git(repo, "reset", "-q", "--hard", "HEAD~1");
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "done", "shop/b": "needs-you" });
  expect(tree(w, repo, "chief/b")).toContain("b.txt");
  expect(subjects(w, repo)).toEqual(["A", "Start"]);

  expect((await answer(w, "conflict", "retry")).question).toContain("no longer on main");
  expect([subjects(w, repo), (await w.show("shop/b")).state]).toEqual([["B", "A", "Start"], "done"]);
});

test("a commit that the owner's rebase has only rewritten stays done, under its new hash", async () => {
  const w = world();
  const repo = w.project("shop");
  w.git(repo, "branch", "theirs");
  await w.approved("shop", { a: {} });
  await w.drain();
  w.git(repo, "checkout", "-q", "theirs");
  w.commit(repo, { "theirs.txt": "x" });
  w.git(repo, "rebase", "-q", "theirs", "main");
  await w.drain();
  expect(await w.show("shop/a")).toMatchObject({ state: "done", commit: w.git(repo, "rev-parse", "main") });
  expect(await w.needs()).toEqual([]);
});

test("a worktree deleted after a crash is noticed and made again", async () => {
  const w = world();
  w.project("shop");
  w.script({ reviewer: ({ pauseAt, round }) => (round === 1 ? pauseAt("review") : undefined) });
  await w.approved("shop", { a: {} });
  const running = w.start(["dispatch"]);
  await w.reached("review");
  running.child.kill("SIGKILL");
  await running;
  rmSync(w.work, { recursive: true });
  await w.drain();
  const order = await w.show("shop/a");
  expect(order.state).toBe("done");
  expect(order.history.map((event) => event.type)).toContain("worktree-gone");
});

test("a repo that has gone is explained, and its order goes on when it is back", async () => {
  const w = world();
  const repo = w.project("shop");
  await stopped(w);
  renameSync(repo, join(w.dir, "away"));
  await answer(w, "crash", "retry");
  expect(await w.show("shop/a")).toMatchObject({ state: "waiting", next: expect.stringContaining("shop") });
  renameSync(join(w.dir, "away"), repo);
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "done" });
});

test("approved work that cannot move for a whole night is one stalled question, asked once", async () => {
  const w = world();
  w.project("shop");
  await w.orders("shop", {
    talk: { art: "dialog" },
    choose: { art: "decision", recommend: "yes" },
    a: { after: "talk" },
    b: { after: "ghost" },
    c: { after: "choose" },
  });
  const { chief, tick } = clocked(w, "2030-03-04T18:00");
  triage(
    chief,
    ["a", "b", "c"].map((id) => ({ id })),
    { verdict: "approve" },
  );
  const stalled = async () => (await w.needs()).filter((question) => question.kind === "stalled");
  for (const time of ["2030-03-04T22:00", "2030-03-05T06:55"]) await tick(time);
  expect(await stalled()).toEqual([]);

  for (const time of ["2030-03-05T07:00", "2030-03-05T07:05"]) await tick(time);
  const [question, ...others] = await stalled();
  expect([question.orders, others]).toEqual([["shop/a", "shop/b"], []]);
  expect(question.detail).toMatch(
    /shop\/a: it comes after shop\/talk.\nshop\/b: it comes after shop\/ghost, and there is no such order/,
  );
  await w.chief("answer", question.id, "retry");
  await tick("2030-03-06T07:05");
  expect(await stalled()).toEqual([]);
});

test("an earlier, rejected round that the owner merged by hand is not taken for the order", async () => {
  const w = world();
  const repo = w.project("shop");
  w.script({
    builder: ({ write, round, pauseAt }) =>
      (round === 2 ? pauseAt("fix") : Promise.resolve()).then(() => write("a.txt", `round ${round}`)),
    reviewer: ({ round }) => ({ verdict: round === 1 ? "object" : "pass" }),
  });
  await w.approved("shop", { a: {} });
  const running = w.start(["dispatch", "--drain"]);
  await w.reached("fix");
  w.git(repo, "merge", "-q", "--ff-only", "chief/a");
  w.letGo("fix");
  await running;
  await w.drain();
  await onlyQuestion(w, "conflict");
  expect(w.git(repo, "show", "chief/a:a.txt")).toBe("round 2");
});
