import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { openHome } from "@/lib/home/paths";
import { raiseQuestion } from "@/lib/questions/raise";
import { loginQuestion } from "@/lib/runner/questions/agent";
import { claudeModel, fault, result, shell, steps } from "@/test/model/claude";
import { scripted } from "@/test/model/site";
import { clocked, site, world } from "./support/night";
import { withRemote } from "./support/remote";
import { isAlive } from "./support/world";

const asAsked = ({ prompt, sh }) => void sh(/with your shell tool: (.*)/.exec(prompt)?.[1] ?? "date > work.txt");

function stage(settings = {}, files = undefined) {
  const w = world();
  const shop = w.project("shop", settings, files);
  w.script({ builder: asAsked });
  /** Each part of the rehearsal as "level: text". */
  const rehearse = async () => {
    const findings = JSON.parse((await w.run(["doctor", "--json", "--rehearse", "shop"])).stdout);
    const parts = findings.filter(({ subject }) => subject.startsWith("rehearsal of shop: "));
    return Object.fromEntries(parts.map(({ subject, level, text }) => [subject.split(": ")[1], `${level}: ${text}`]));
  };
  const repoState = () => [
    ...["for-each-ref", "worktree list", "status --porcelain --ignored"].map((args) => w.git(shop, ...args.split(" "))),
    ...[".git", ".git/refs/heads"].map((folder) => readdirSync(join(shop, folder))),
  ];
  const sql = (query) => {
    const db = new Database(join(w.home, "state/chief.db"), { readonly: true });
    try {
      return db.prepare(query).pluck().all();
    } finally {
      db.close();
    }
  };
  const worktrees = () => readdirSync(join(openHome(w.env).work, "shop"));
  return { ...w, shop, rehearse, repoState, sql, worktrees };
}

const like = (patterns) =>
  Object.fromEntries(Object.entries(patterns).map(([part, pattern]) => [part, expect.stringMatching(pattern)]));

test("it runs every stage on what the night would build on, and leaves only its cost", async () => {
  const w = stage({ push: true, check: "test -e theirs.txt" });
  const { remote, pushFromElsewhere } = withRemote(w, w.shop);
  pushFromElsewhere({ "theirs.txt": "a" });
  w.configure({ projects: { shop: { accept: [{ file: join(remote, "refs/heads/main"), contains: "{commit}" }] } } });
  w.script({
    builder: ({ prompt, sh }) => {
      sh(/with your shell tool: (.*)/.exec(prompt)[1]);
      return { status: "done", followUps: [{ title: "An idea" }], costUsd: 0.25 };
    },
  });
  const before = [w.repoState(), w.git(remote, "for-each-ref")];
  expect(await w.rehearse()).toEqual(
    like({
      setup: /^ok/,
      "agent scripted": /^ok: As builder it ran a command.*\nAs reviewer it passed/,
      check: /^ok/,
      gate: /^ok/,
      landing: /^ok/,
      remote: /^ok: A dry push to origin passed\. It cannot try/,
      release: /^ok: \w+ is live/,
    }),
  );
  expect([w.repoState(), w.git(remote, "for-each-ref")]).toEqual(before);
  expect(w.worktrees()).toEqual([]);
  await w.drain();
  for (const table of ["orders", "runs", "steps", "events", "questions", "commit_rulings", "deploys"])
    expect(w.sql(`select count(*) from ${table}`), table).toEqual([0]);
  expect(w.sql("select sum(chargedUsd) from jobs")).toEqual([0.25]);

  w.configure({ budget: { perDay: 0.25 } });
  expect((await w.rehearse())["agent scripted"]).toMatch(/^fault: .*budget of \$0.25/);
  expect(w.calls()).toHaveLength(2);
});

test("the first night of a push asks nothing once the rehearsal is answered, and reads what was not pushed", async () => {
  const w = stage({ push: true });
  const { remote } = withRemote(w, w.shop);
  const pushed = w.git(remote, "rev-parse", "--short=7", "main");
  w.commit(w.shop, { "draft.txt": "not pushed yet" });
  expect((await w.rehearse()).release).toMatch(/^fault: .*Which commit of shop is live/);
  const [question, ...others] = await w.needs();
  expect([question.orders, others]).toEqual([[], []]);
  expect(question.options.map(({ key }) => key)).not.toContain("hold");
  expect(question.options.find(({ recommended }) => recommended).label).toContain(pushed);

  await w.chief("answer", question.id, "approve");
  expect((await w.rehearse()).release).toMatch(/^warning: .* 1 commit that no review has passed would also ship/);
  await w.approved("shop", { a: {} });
  await w.drain();
  expect([await w.needs(), await w.states()]).toEqual([[], { "shop/a": "done" }]);
  expect(w.calls("release-reviewer")[0].prompt).toContain("not pushed yet");
  expect(w.git(remote, "rev-parse", "main")).toBe(w.git(w.shop, "rev-parse", "main"));
});

test.each([{ push: true }, { push: true, deploy: "true" }, { deploy: "true" }])(
  "with %o an order joins the open question, whose recommendation leaves no unpushed commit unread",
  async (settings) => {
    const w = stage(settings);
    withRemote(w, w.shop);
    w.commit(w.shop, { "draft.txt": "not pushed yet" });
    await w.rehearse();
    const [{ id }] = await w.needs();
    await w.approved("shop", { a: {} });
    await w.drain();
    await w.rehearse();
    const [question, ...others] = await w.needs();
    expect([question.id, question.orders, others]).toEqual([id, ["shop/a"], []]);
    expect(question.options.map(({ key }) => key)).toContain("hold");
    await w.chief("answer", id, "approve");
    await w.drain();
    expect(w.calls("release-reviewer")[0].prompt).toContain("not pushed yet");
  },
);

test("it never deploys, and asks about a live commit that main lacks", async () => {
  const w = stage();
  const web = await site(w);
  w.configure({
    projects: { shop: { deploy: web.note("deploy"), accept: [{ url: `${web.url}/v`, contains: "{commit}" }] } },
  });
  w.write(web.root, { v: w.git(w.shop, "commit-tree", "-p", "main", "-m", "Hotfix", "main^{tree}") });
  expect((await w.rehearse()).release).toMatch(/^fault: .*which is not on main/);
  expect(await w.needs()).toMatchObject([{ kind: "deploy-unknown" }]);

  w.write(web.root, { v: w.git(w.shop, "rev-parse", "main") });
  expect((await w.rehearse()).release).toMatch(/^ok: .*The deploy command was not run/);
  expect([await w.needs(), web.log()]).toEqual([[], []]);
});

test("a missing check and a red main are the night's questions, and a good rehearsal takes them back", async () => {
  const manifest = JSON.stringify({ scripts: { test: "test ! -e broken" } });
  const w = stage({ check: undefined, setup: "true" }, { "package.json": manifest, broken: "" });
  expect((await w.rehearse()).check).toMatch(/^fault: .*Which command shows that shop works/);
  expect(w.calls()).toEqual([]);
  await w.chief("answer", (await w.needs())[0].id, "approve");

  expect((await w.rehearse()).check).toMatch(/^fault: It fails on untouched main/);
  expect(w.calls("builder")).toHaveLength(1);
  await w.rehearse();
  expect(w.sql("select cause from questions")).toEqual(["no-check:shop", "main-fails:shop"]);

  w.git(w.shop, "rm", "-q", "broken");
  w.git(w.shop, "commit", "-qm", "Fix");
  expect((await w.rehearse()).check).toBe("ok: npm test");
  expect(await w.needs()).toEqual([]);
});

test.each([
  [
    "changes nothing",
    { builder: () => {} },
    { "agent scripted": /^fault: As builder it changed nothing/, check: /^ok/ },
  ],
  ["writes another file", {}, { "agent scripted": /^warning: .* not as asked/, landing: /^ok/ }],
  [
    "breaks the check",
    { builder: ({ write }) => write("broken", "") },
    { check: /^fault: It failed with the builder's change to broken, and not/ },
  ],
  [
    "changes a protected file",
    { builder: ({ write }) => write(".github/workflows/ci.yml", "on: push") },
    { gate: /would have waited for your approval/ },
  ],
  [
    "asks",
    { builder: () => ({ status: "question", question: "Which colour?" }) },
    { "agent scripted": /^fault: .*Which colour/ },
  ],
  ["crashes", { builder: () => process.exit(3) }, { "agent scripted": /^fault: As builder it crashed: exit 3/ }],
  [
    "meets a reviewer who objects",
    { builder: asAsked, reviewer: () => ({ verdict: "object", findings: [] }) },
    { "agent scripted": /^ok: .*objected to the throwaway change/s },
  ],
])("a builder that %s is reported as that, asks nothing and lands nothing", async (_what, roles, parts) => {
  const w = stage();
  w.script(roles);
  const before = w.repoState();
  expect(await w.rehearse()).toMatchObject(like(parts));
  expect([w.repoState(), w.worktrees(), await w.needs()]).toEqual([before, [], []]);
  expect(w.calls("builder").length).toBeLessThanOrEqual(2);
});

test("it tells what would hold up the landing or the push", async () => {
  const w = stage();
  const { remote, pushFromElsewhere } = withRemote(w, w.shop);
  w.commit(w.shop, { "ours.txt": "a" });
  expect(() => w.git(w.shop, "rebase", "--exec", "false", "HEAD~1")).toThrow();
  expect((await w.rehearse()).landing).toMatch(/^fault: .*rebase .* half finished/);
  w.git(w.shop, "rebase", "--abort");

  w.configure({ projects: { shop: { push: true } } });
  w.git(remote, "config", "receive.hideRefs", "refs/heads/main");
  expect((await w.rehearse()).remote).toMatch(/^fault: A push to origin will be refused/);
  w.git(remote, "config", "--unset", "receive.hideRefs");
  pushFromElsewhere({ "theirs.txt": "b" });
  expect((await w.rehearse()).remote).toMatch(/^fault: .*has diverged from origin/);
  expect(w.sql("select cause from questions")).toContain("diverged:shop");
  rmSync(remote, { recursive: true });
  expect((await w.rehearse()).remote).toMatch(/^fault: Chief cannot fetch/);
});

test("a red main that it finds costs the night no builder, and the night goes on once main is green", async () => {
  const w = stage({}, { broken: "" });
  await w.rehearse();
  const [{ id }] = await w.needs();
  await w.approved("shop", { a: {} });
  await w.drain();
  expect([await w.needs(), w.calls("builder").length]).toMatchObject([[{ id, orders: ["shop/a"] }], 1]);
  w.git(w.shop, "rm", "-q", "broken");
  w.git(w.shop, "commit", "-qm", "Fix");
  await w.drain();
  expect([await w.needs(), await w.states()]).toEqual([[], { "shop/a": "done" }]);
});

test("the answer about what is live holds where the remote is ahead of main", async () => {
  const w = stage({ push: true });
  const { remote, pushFromElsewhere } = withRemote(w, w.shop);
  pushFromElsewhere({ "theirs.txt": "a" });
  await w.rehearse();
  await w.chief("answer", (await w.needs())[0].id, "approve");
  expect((await w.rehearse()).release).toMatch(/^ok/);
  await w.approved("shop", { a: {} });
  await w.drain();
  expect([await w.needs(), await w.states()]).toEqual([[], { "shop/a": "done" }]);
  expect(w.git(remote, "rev-parse", "main")).toBe(w.git(w.shop, "rev-parse", "main"));
});

test("it tells what would stop a deploy before its command, or its acceptance after", async () => {
  const w = stage({ deploy: "true", deployCopy: [".env.production"], accept: [{ file: "health.txt" }] });
  expect((await w.rehearse()).release).toMatch(/^fault: .*\.env\.production is to be copied, and does not exist/);
  w.write(w.shop, { ".env.production": "" });
  await w.rehearse();
  await w.chief("answer", (await w.needs())[0].id, "approve");
  expect((await w.rehearse()).release).toMatch(/^warning: .*not accepted .*health\.txt \(no such file\)/);
  w.write(w.shop, { "health.txt": "" });
  expect((await w.rehearse()).release).toMatch(/^ok/);
});

test("it is not ok while a pause or an open question keeps every order from starting", async () => {
  const w = stage();
  await w.chief("pause");
  expect((await w.rehearse()).start).toMatch(/^fault: Chief is paused/);
  await w.chief("resume");
  await w.approved("shop", { a: {} });
  const id = raiseQuestion(clocked(w, Date.now()).chief, loginQuestion("scripted", ""), ["shop/a"]);
  expect(await w.rehearse()).toMatchObject(like({ "agent scripted": /^ok/, start: /^fault: No order starts/ }));
  await w.drain();
  expect(await w.states()).not.toEqual({ "shop/a": "done" });
  await w.chief("answer", id, "retry");
  expect(await w.rehearse()).not.toHaveProperty("start");
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "done" });
});

test.each([
  ["ignores the throwaway file", {}, { ".gitignore": "rehearsal-*\n" }],
  ["has a check that refuses it", { check: "! ls rehearsal-*" }, undefined],
  ["protects it", { protect: ["rehearsal-*"] }, undefined],
])("a project that %s has no fault, and its night lands", async (_what, settings, files) => {
  const w = stage(settings, files);
  expect(Object.values(await w.rehearse()).filter((part) => part.startsWith("fault"))).toEqual([]);
  await w.approved("shop", { a: {} });
  await w.drain();
  expect([await w.needs(), await w.states()]).toEqual([[], { "shop/a": "done" }]);
});

test.each(["has diverged", "cannot fetch"])("a project that never pushes and %s is only warned", async (trouble) => {
  const w = stage();
  const { remote, pushFromElsewhere } = withRemote(w, w.shop);
  w.commit(w.shop, { "ours.txt": "a" });
  pushFromElsewhere({ "theirs.txt": "b" });
  if (trouble === "cannot fetch") rmSync(remote, { recursive: true });
  expect(await w.rehearse()).toMatchObject(like({ setup: /^ok/, check: /^ok/, remote: `^warning: .*${trouble}` }));
  await w.approved("shop", { a: {} });
  await w.drain();
  expect([await w.needs(), await w.states()]).toEqual([[], { "shop/a": "done" }]);
});

test("a dry push to a bare remote on disk works whatever the owner's git settings", async () => {
  const w = stage({ push: true });
  withRemote(w, w.shop);
  w.git(w.shop, "config", "--global", "safe.bareRepository", "explicit");
  expect((await w.rehearse()).remote).toMatch(/^ok/);
});

test("an agent that only another flow needs is called too", async () => {
  const w = stage();
  const broken = { type: "command", command: ["sh", "-c", "exit 4"], sandbox: false };
  w.configure({ agents: { careful: broken }, roles: { "security-reviewer": "careful" } });
  expect(await w.rehearse()).toMatchObject(like({ "agent scripted": /^ok/, "agent careful": /^fault: .*exit 4/ }));
});

test.each(["SIGKILL", "SIGINT"])("after %s nothing of it stays, and nothing lands", async (signal) => {
  const w = stage();
  w.script({ builder: ({ write, pauseAt }) => pauseAt("build", write("half.txt", "")) });
  const before = w.repoState();
  const doctor = w.start(["doctor", "--rehearse"]);
  const builder = await w.reached("build");
  expect([await w.json("list", "--all"), await w.json("log")]).toEqual([[], []]);
  doctor.child.kill(signal);
  await doctor;
  if (signal === "SIGKILL") await w.drain();
  expect([w.repoState(), w.worktrees(), isAlive(builder)]).toEqual([before, [], false]);
  expect([await w.needs(), w.sql("select chargedUsd from jobs")]).toEqual([[], [2]]);
});

test("the real builder meets its login and its sandbox by day, and each answer holds for the night", async () => {
  const w = stage({ sandbox: true });
  const needed = join(w.shop, "fixtures.db");
  w.write(w.shop, { "fixtures.db": "rows" });
  let loggedIn = false;
  const model = await scripted(claudeModel, (request) => {
    if (!loggedIn) return fault(401, "OAuth token has expired");
    if (!request.tools.includes("Bash")) return result({ verdict: "pass", findings: [] });
    const command = /with your shell tool: (.*)/.exec(request.prompt)?.[1] ?? `cp '${needed}' rows.txt`;
    return steps(shell(`cat '${needed}' && ${command}`), result({ status: "done" }))(request);
  });
  w.configure({ builder: "claude", reviewer: "claude", agents: { claude: model.agent(w.dir) } });
  expect((await w.rehearse())["agent claude"]).toMatch(/^fault: .*not logged in/);
  expect(w.sql("select cause from questions where stopsAgent is null")).toEqual(["login:claude"]);

  loggedIn = true;
  expect((await w.rehearse())["agent claude"]).toMatch(/^fault: As builder it changed nothing.*did not let it read/s);
  const [question, ...others] = await w.needs();
  expect(others).toEqual([]);
  await w.chief("answer", question.id, "grant");
  expect((await w.rehearse())["agent claude"]).toMatch(/^ok: As builder it ran a command/);
  expect(existsSync(join(w.shop, "rows.txt"))).toBe(false);

  await w.approved("shop", { a: {} });
  await w.drain();
  expect([readFileSync(join(w.shop, "rows.txt"), "utf8"), await w.needs()]).toEqual(["rows", []]);
});

test.runIf(process.platform === "linux")("a sandbox that cannot start is a fault, and no model is called", async () => {
  const w = stage({ sandbox: true });
  let calls = 0;
  const model = await scripted(claudeModel, () => {
    calls++;
    return result({ verdict: "pass", findings: [] });
  });
  w.configure({ builder: "claude", reviewer: "claude", agents: { claude: model.agent(w.dir) } });
  w.write(w.dir, { "broken/bwrap": "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2\nexit 1\n" });
  chmodSync(join(w.dir, "broken/bwrap"), 0o755);
  w.env.PATH = `${join(w.dir, "broken")}:${w.env.PATH}`;
  expect(await w.rehearse()).toMatchObject(
    like({ "agent claude": /^fault: .*sandbox/is, check: /^fault: .*sandbox/is }),
  );
  expect(calls).toBe(0);
});
