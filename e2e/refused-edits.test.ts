import { join } from "node:path";
import { expect, test } from "vitest";
import { shell, steps, tool } from "../test/model/claude";
import { builds, DONE, PASS, withClaude } from "./support/agents";
import { answer, onlyQuestion, subjects, tree } from "./support/check";

const FILES = { "README.md": "# shop\n", ".npmrc": "fund=false\n" };
const write = (path, content) => (dir) => tool("Write", { file_path: join(dir, path), content });
const run = (command) => () => shell(command);

/** One approved order, after a night in which the real Claude Code took these turns in its worktree. */
async function night(turns, more = () => {}) {
  const { w, model, repo } = await withClaude(null, {}, FILES);
  model.script = (request) => {
    if (!builds(request)) return PASS;
    const dir = /working directory: (.*)/i.exec(`${request.system}\n${request.prompt}`)[1];
    return steps(...turns.map((turn) => turn(dir)), DONE)(request);
  };
  more(w);
  await w.approved("shop", { a: {} });
  await w.drain();
  return { w, model, repo };
}

test("refused edits reach the reviewer and the owner in full, and land once the owner lets them through", async () => {
  const { w, model, repo } = await night([
    write("app.js", "go();\n"),
    write(".vscode/settings.json", '{"tabSize":2}\n'),
    write(".claude/commands/ship.md", "Ship it.\n"),
    write(".husky/pre-commit", "npm test\n"),
    (dir) => tool("Read", { file_path: join(dir, ".npmrc") }),
    (dir) => tool("Edit", { file_path: join(dir, ".npmrc"), old_string: "false", new_string: "true" }),
  ]);
  const question = await onlyQuestion(w, "setup");
  expect(question.question).toContain("refused the edit to .vscode/settings.json");
  expect(question.options.filter((option) => option.recommended)).toEqual([]);
  for (const told of [question.detail, model.requests.at(-1).prompt])
    expect(told).toMatch(/\+ \{"tabSize":2\}[\s\S]*\+ Ship it\.[\s\S]*\+ npm test[\s\S]*- false\n\+ true/);
  expect(subjects(w, repo)).toEqual(["Start"]);

  const built = model.requests.filter(builds).length;
  await answer(w, "setup", "approve");
  expect([await w.needs(), await w.states()]).toEqual([[], { "shop/a": "done" }]);
  expect(tree(w, repo)).toEqual([
    ".claude/commands/ship.md",
    ".husky/pre-commit",
    ".npmrc",
    ".vscode/settings.json",
    "README.md",
    "app.js",
  ]);
  expect([w.git(repo, "show", "main:.npmrc"), model.requests.filter(builds).length]).toEqual(["fund=true", built]);
  expect(model.requests.at(-1).prompt).toContain("+fund=true");
  expect(JSON.stringify(await w.show("shop/a"))).not.toContain("No protected file is touched");
});

test("the owner can go on without them", async () => {
  const { w, model, repo } = await night([write("app.js", "go();\n"), write(".vscode/tasks.json", "{}")]);
  await answer(w, "setup", "without");
  expect([await w.states(), tree(w, repo)]).toEqual([{ "shop/a": "done" }, [".npmrc", "README.md", "app.js"]]);
  expect(model.requests.at(-1).prompt).not.toContain("tasks.json");
});

test("an order whose only edit was refused is not taken for one with nothing to do", async () => {
  const { w, repo } = await night([write(".vscode/tasks.json", "{}")]);
  await answer(w, "setup", "approve");
  expect([await w.states(), w.git(repo, "show", "main:.vscode/tasks.json")]).toEqual([{ "shop/a": "done" }, "{}"]);
});

test("a builder that goes round the refusal by a command meets the gate for protected files", async () => {
  const { w, repo } = await night([
    write(".vscode/tasks.json", "{}"),
    run("mkdir .vscode && echo '{}' > .vscode/tasks.json"),
  ]);
  expect(JSON.stringify(await onlyQuestion(w, "final-approval"))).toContain(".vscode/tasks.json");
  expect(subjects(w, repo)).toEqual(["Start"]);
});

test("a refused edit to an ignored file is told of and asks nothing, as no commit would hold it", async () => {
  const { w, model } = await night([run("echo .idea > .gitignore"), write(".idea/workspace.xml", "<a/>")]);
  for (const told of [model.requests.at(-1).prompt, await w.chief("show", "shop/a")])
    expect(told).toContain(".idea/workspace.xml (the whole file). Git ignores this file");
  expect([await w.needs(), await w.states()]).toEqual([[], { "shop/a": "done" }]);
});

test("an allowed edit follows no link out of the worktree", async () => {
  const { w, repo } = await night([write(".vscode/README.md", "planted"), run("ln -s ../../../code/shop .vscode")]);
  await w.chief("answer", (await w.needs())[0].id, "approve");
  await w.drain();
  expect([w.git(repo, "status", "--porcelain"), subjects(w, repo)]).toEqual(["", ["Start"]]);
  const again = await onlyQuestion(w, "setup");
  expect(again.question).toContain("Chief could not make the edit to .vscode/README.md");
  expect(again.options.map(({ key }) => key)).toEqual(["revise", "without", "drop"]);
});

test("a command that an unconfined CLI refuses is shown, and run once if the owner allows it", async () => {
  const unconfined = (w) => w.configure({ agents: { claude: { sandbox: false } } });
  const { w, repo } = await night([run("echo audit=false >> .npmrc")], unconfined);
  expect((await answer(w, "setup", "approve")).detail).toBe("$ echo audit=false >> .npmrc");
  await answer(w, "final-approval", "approve");
  expect(w.git(repo, "show", "main:.npmrc")).toBe("fund=false\naudit=false");
});

test("an edit that is refused after a command has changed the same file is still asked about", async () => {
  const { w, repo } = await night([
    run("mkdir .husky && echo npm test > .husky/pre-commit"),
    (dir) => tool("Read", { file_path: join(dir, ".husky/pre-commit") }),
    write(".husky/pre-commit", "npx lint-staged\n"),
  ]);
  await answer(w, "setup", "approve");
  expect(w.git(repo, "show", "main:.husky/pre-commit")).toBe("npx lint-staged");
});

test("an allowed edit keeps a file's CRLF", async () => {
  const crlf = (w) => w.commit(join(w.user, "code/shop"), { ".npmrc": "a=1\r\nb=1\r\nc=1\r\n" });
  const edit = (dir) =>
    tool("Edit", { file_path: join(dir, ".npmrc"), old_string: "a=1\nb=1", new_string: "a=2\nb=2" });
  const { w, repo } = await night([(dir) => tool("Read", { file_path: join(dir, ".npmrc") }), edit], crlf);
  await answer(w, "setup", "approve");
  expect(w.git(repo, "show", `${(await w.show("shop/a")).commit}:.npmrc`)).toBe("a=2\r\nb=2\r\nc=1");
});
