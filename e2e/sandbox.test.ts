import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shell } from "../test/model/claude";
import { agent, building, builds, DONE, PASS, withClaude } from "./support/agents";
import { answer, onlyQuestion, subjects } from "./support/check";
import { world } from "./support/night";

const listed = (folder, but) => readdirSync(folder, { recursive: true }).filter((path) => !but.test(path));

test.each(["claude", "codex"])("a run of %s leaves nothing in the owner's copy or home", async (type) => {
  const w = world({ builder: type, reviewer: type });
  await agent(w, type, building(shell("echo built > made.txt; git status; touch ~/.mine; npm config set a=b")));
  const repo = w.project("shop", { sandbox: true, check: "touch ~/.theirs" });
  const history =
    /^(\.chief|chief-work|code\/shop\/\.git\/(objects|logs|refs|worktrees|ORIG_HEAD|FETCH_HEAD|packed-refs))/;
  const before = listed(w.user, history);
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "done" });
  expect(listed(w.user, history).filter((path) => !before.includes(path))).toEqual(["code/shop/made.txt"]);
  expect(w.git(repo, "status", "--porcelain", "--ignored")).toBe("");
});

test("what a builder leaves running, or in its home and temp folder, does not make the check pass", async () => {
  const serve = `node -e 'http.createServer((_, r) => r.end()).listen(45871)' >/dev/null 2>&1 &`;
  const leave = `echo built > made.txt; touch ~/left $TMPDIR/left; ${serve} until curl -s localhost:45871; do sleep 0.1; done`;
  const { w, repo } = await withClaude(building(shell(leave)), { dispatch: { rounds: 1 } });
  const check = "test ! -e made.txt || test -e ~/left || test -e $TMPDIR/left || curl -s localhost:45871";
  w.configure({ projects: { shop: { check } } });
  await w.approved("shop", { a: {} });
  await w.drain();
  await onlyQuestion(w, "check-failed");
  expect(subjects(w, repo)).toEqual(["Start"]);
});

test("a check that is refused a file in the home names it, and passes with the grant", async () => {
  const w = world({ dispatch: { rounds: 1 } });
  w.write(w.user, { "Documents/prices.csv": "1,2\n" });
  w.project("shop", { sandbox: true, check: "cat ~/Documents/prices.csv" });
  await w.approved("shop", { a: {} });
  await w.drain();
  const question = await answer(w, "check-failed", "grant");
  expect(question.context).toContain(`did not let it read ${join(w.user, "Documents/prices.csv")}`);
  expect(await w.states()).toEqual({ "shop/a": "done" });
});

test("a builder that could change nothing for what it was refused has each grant offered", async () => {
  const copy = shell("cat ~/notes/a.md ~/notes/b.md > $TMPDIR/both && cp $TMPDIR/both made.txt");
  const { w, model, repo } = await withClaude(building(copy));
  w.write(w.user, { "notes/a.md": "one\n", "notes/b.md": "two\n" });
  await w.approved("shop", { a: {} });
  await w.drain();
  // Each round goes on in the same conversation.
  model.script = (request) => {
    if (!builds(request)) return PASS;
    return JSON.stringify(request.body.messages.at(-1)).includes("tool_result") &&
      !/You are the builder/.test(JSON.stringify(request.body.messages.at(-1)))
      ? DONE
      : copy;
  };
  const first = await answer(w, "no-change", "grant-2");
  expect(first.options.filter(({ key }) => key.startsWith("grant")).map(({ label }) => label)).toEqual(
    ["a.md", "b.md"].map((name) => `Let this project's sandbox read ${join(w.user, "notes", name)}`),
  );
  await answer(w, "no-change", "grant");
  expect(w.git(repo, "show", "main:made.txt")).toBe("one\ntwo");
});

test("a check that is refused files in one folder has that folder offered, and is not blamed on main", async () => {
  const w = world({ dispatch: { rounds: 1 } });
  w.write(w.user, { "data/fixtures/a": "", "data/fixtures/b": "" });
  w.project("shop", { sandbox: true, check: "cat ~/data/fixtures/a && cat ~/data/fixtures/b" });
  await w.approved("shop", { a: {} });
  await w.drain();
  const question = await answer(w, "check-failed", "grant-2");
  expect(question.question).toContain("The sandbox denied it something");
  expect(question.options.filter((option) => option.recommended)).toEqual([]);
  expect(await w.states()).toEqual({ "shop/a": "done" });
});
