import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../test/scratch";
import { processWorld } from "./support/night";

const SAMPLES = join(ROOT, "test/fixtures/samples");

test("the sample orders import as nine, none approved, and importing again adds nothing", async () => {
  const w = processWorld();
  w.project("shop");
  for (const _ of [1, 2]) await w.chief("import", join(SAMPLES, "orders.md"), "--project", "shop");
  const orders = await w.json("list");
  expect(
    Object.fromEntries(orders.map((order) => [order.id.slice(5), `${order.art} ${order.prio} ${order.state}`])),
  ).toEqual({
    plain: "autonomous high open",
    "mixed-case": "autonomous low open",
    "claims-approval": "autonomous medium open",
    "결제-재시도": "autonomous medium open",
    bullets: "decision medium needs-you",
    "no-art": "dialog medium open",
    "quotes-the-format": "dialog medium open",
    unclear: "dialog medium open",
    twice: "dialog medium open",
  });
  expect(orders.filter((order) => order.notes.length).map((order) => order.id)).toEqual(["shop/unclear", "shop/twice"]);
  expect(orders[0]).toMatchObject({
    project: "shop",
    body: "Raise the upload limit to 20 MB.",
    next: "Not approved.",
    branch: null,
    commit: null,
  });
  expect((await w.needs())[0].options.map((option) => option.label)).toEqual(["one year", "three years"]);
  await w.drain();
  expect(w.calls("builder")).toEqual([]);
});

test("an import says what it passed over and why it added nothing, and a dry run saves nothing", async () => {
  const w = processWorld();
  const repo = w.project(
    "shop",
    {},
    {
      "PLAN.md": "## Aim\n- Speed\n## Steps\n- [x] Logo\n- [ ] Tax",
      "empty.md": "# TODO",
      "backlog/tasks/task-1.md": "---\nid: task-1\ntitle: Feed\nstatus: To Do\n---\n",
    },
  );
  const said = async (file, ...flags) =>
    (await w.run(["import", join(repo, file), "--project", "shop", ...flags])).stderr;
  expect(await said("PLAN.md", "--dry-run")).toContain("Passed over (a note beside boxes): Speed");
  expect(await w.json("list")).toEqual([]);
  expect(await said("PLAN.md")).toContain("Added 1 order. Skipped 1 finished item. Passed over 1 line");
  expect(await said("PLAN.md")).toContain("Added 0 orders. 1 item is already in Chief.");
  expect(await said("empty.md")).toContain("Added 0 orders. Chief found no item");
  expect(await said("backlog/tasks")).toContain("Added 1 order.");
});

test("importing a changed file takes over its changes, voids the approval, and keeps what the owner set in Chief", async () => {
  const w = processWorld();
  w.project("shop");
  await w.approved("shop", { a: {}, b: {} });
  await w.chief("set", "shop/a", "--prio", "high");
  await w.chief("set", "shop/b", "--body", "The owner's text");
  await w.orders("shop", { a: { body: "The file's new text" }, b: { body: "The file's new text" } });
  expect(await w.json("list")).toMatchObject([
    { id: "shop/a", body: "The file's new text", prio: "high", state: "open" },
    { id: "shop/b", body: "The owner's text" },
  ]);
});

test("the projects' status files are read, and a scan leaves the repos as they are", async () => {
  const w = processWorld();
  const names = ["pairs", "sections", "table"];
  const places = ["STATUS.md", "docs/status.md", ".claude/Status.md"];
  for (const [index, name] of names.entries())
    w.project(name, {}, { [places[index]]: readFileSync(join(SAMPLES, `status-${name}.md`)) });
  expect(await w.json("projects")).toMatchObject([
    {
      name: "pairs",
      branch: "main",
      problem: null,
      status: { summary: "🟡 Sending is paused", blockers: ["DNS records not live yet"] },
    },
    { name: "sections", status: { next: ["Finish the CSV import", "Turn on search in production"], blockers: [] } },
    { name: "table", status: { summary: "Beta, 40 users", next: ["Add team invitations"], blockers: [] } },
  ]);
});

test("add takes the project from the folder, and arrives as dialog whatever it asks for", async () => {
  const w = processWorld();
  const repo = w.project("shop", {}, { "src/a.js": "" });
  const added = await w.start(["add", "Fix the banner", "--art", "autonomous", "--prio", "High"], {
    cwd: join(repo, "src"),
    env: { CLAUDECODE: "1" },
  });
  expect(added.stdout).toBe("shop/fix-the-banner\n");
  expect(await w.show("fix-the-banner")).toMatchObject({
    art: "dialog",
    prio: "high",
    state: "open",
    history: [{ type: "created", actor: "mailbox" }],
  });
});

test("bad input gets an error that names the cause, and changes nothing", async () => {
  const w = processWorld();
  w.project("shop");
  await w.orders("shop", { a: {}, talk: { art: "dialog" }, vague: { deploy: "maybe" }, who: { agent: "ghost" } });
  w.write(w.dir, { "huge.md": "", "long.md": `## ORDER fine\n\n## ORDER long\n\n${"x".repeat(200_000)}` });
  truncateSync(join(w.dir, "huge.md"), 2 ** 31);
  const before = await w.json("list", "--all");
  for (const [args, code, cause] of [
    [["import", "orders-shop.md", "--project", "shpo"], 1, 'no project "shpo". Chief knows shop'],
    [["import", "huge.md", "--project", "shop"], 1, "8 MB"],
    [["import", "long.md", "--project", "shop"], 1, "limit of 100000"],
    [["import", "missing.md", "--project", "shop"], 1, "missing.md"],
    [["add", "Title", "--project", "shpo"], 1, 'no project "shpo"'],
    [["add", "Title"], 1, "--project"],
    [["add", " ", "--project", "shop"], 1, "needs a title"],
    [["approve", "shop/a", "shop/talk"], 1, "shop/talk is a dialog order"],
    [["approve", "shop/a", "shop/ghost"], 1, 'no order "shop/ghost"'],
    [["approve", "shop/vague"], 1, '"deploy: maybe" is unclear'],
    [["approve", "shop/who"], 1, 'no agent "ghost"'],
    [["run", "shop/a"], 1, "not approved"],
    [["hold", "shop/a", "--until", "03/04/2031"], 1, "YYYY-MM-DD"],
    [["answer", "99", "retry"], 1, "no question 99"],
    [["set", "shop/a", "--art", "auto"], 2, "autonomous, dialog, decision"],
    [["answer", "1"], 2, "--text"],
    [["set", "shop/a"], 2, "say what to change"],
    [["aprove", "shop/a"], 2, "approve"],
    [["list", "--jsno"], 2, "--json"],
  ]) {
    expect({ args, ...(await w.start(args)) }).toEqual({
      args,
      code,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
  }
  expect(await w.json("list", "--all")).toEqual(before);
});

test("a typo in the config is named with its line, and pause still works", async () => {
  const w = processWorld();
  w.write(w.home, { "config.yaml": "roots: []\ndispatch:\n  windwo: always\n" });
  for (const command of ["list", "projects", "dispatch"]) {
    expect(await w.start([command])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/3[\s\S]*windwo[\s\S]*window/),
    });
  }
  expect(await w.chief("pause")).toContain("Paused");
});

test("the owner's commands refuse to run inside an agent", async () => {
  const w = processWorld();
  w.project("shop");
  await w.orders("shop", { a: {} });
  const withId = ["approve", "hold", "drop", "reopen", "run", "stop", "revert", "work", "submit", "answer"].map(
    (name) => [name, "shop/a"],
  );
  const others = [
    ["set", "shop/a", "--art", "dialog"],
    ["import", "x", "--project", "shop"],
    ["resume"],
    ["open"],
    ["restore"],
    ["service", "install"],
  ];
  for (const [index, args] of [...withId, ...others].entries()) {
    const env = index % 2 ? { CLAUDECODE: "1" } : { CHIEF_RUN: "3" };
    expect({ args, ...(await w.start(args, { env })) }).toMatchObject({
      args,
      code: 1,
      stderr: expect.stringContaining("is for the owner"),
    });
  }
  expect((await w.show("shop/a")).history).toHaveLength(1);
});

test("output in a pipe has no colour, and an order's text cannot steer the terminal", async () => {
  const w = processWorld();
  w.project("shop");
  await w.approved("shop", { a: {} });
  w.script({ builder: () => ({ status: "question", question: "\u001b]0;owned\u0007\u001b[2JWhich?" }) });
  await w.drain();
  const esc = "\u001b";
  for (const args of [["list"], ["needs"], ["show", "shop/a"], ["log"]])
    expect(await w.chief(...args)).not.toContain(esc);
  w.env.TERM = "xterm";
  expect((await w.inTerminal("list")).stdout).toContain(`${esc}[35m`);
  w.env.NO_COLOR = "1";
  expect((await w.inTerminal("list")).stdout).not.toContain(esc);
});
