import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openHome } from "@/lib/home/paths";
import { suggestExtras } from "@/lib/projects/suggest-extras";
import { shell } from "../test/model/claude";
import { agent, building } from "./support/agents";
import { answer, onlyQuestion, stagesOf, tree } from "./support/check";
import { freePort } from "./support/free-port";
import { processWorld, site, world } from "./support/night";
import { postgresBin, postgresScript, psql } from "./support/postgres";
import { recipe } from "./support/recipes";
import { until } from "./support/world";

const running = (name) => execFileSync("ps", ["axww", "-o", "args="], { encoding: "utf8" }).includes(name);

/** `/add` stores a row in its working folder, `/die` ends it, and any other path tells its name and its rows. */
const STORE = `const fs = require("node:fs");
require("node:http").createServer(({ url }, response) => {
  if (url === "/die") console.log("out of memory"), process.exit(3);
  if (url === "/add") fs.mkdirSync("db", { recursive: true }), fs.appendFileSync("db/rows", "x");
  response.end(process.argv[2] + ":" + (fs.existsSync("db/rows") ? fs.readFileSync("db/rows") : ""));
}).listen(process.env.PORT, () => console.log("serving with", process.env.API_TOKEN));`;

function withStore(w, settings = {}, { name = "shop", port = freePort() } = {}) {
  const store = { env: { STORE: `localhost:${port}` }, services: [{ run: `node store.js ${name}`, port }] };
  const check = `test "$(curl -s $STORE)" = ${name}:`;
  return { port, repo: w.project(name, { check, ...store, ...settings }, { "store.js": STORE }) };
}

async function logsOf(w, id, what) {
  const { jobs } = (await w.show(id)).evidence;
  return jobs
    .filter((job) => job.what === what)
    .map(({ log }) => readFileSync(join(openHome(w.env).logs, log), "utf8"));
}

async function ownersServer(port) {
  const requests = [];
  const server = createServer((request, response) => response.end(`owner:${requests.push(request.url)}`));
  await once(server.listen(port, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return { requests, close: () => server.close() };
}

test("the recipe for Python: a real Postgres serves the builder and the check, each with data of its own", async () => {
  const w = world({ builder: "claude" });
  Object.assign(w.env, { PATH: `${postgresBin()}:${w.env.PATH}`, PIP_NO_INDEX: "1" });
  const [port, web] = [freePort(), await site(w)];
  const fill = psql("create table t (n int); insert into t values (42)");
  await agent(w, "claude", building(shell(fill), shell(`${psql("select n from t")} > seen.txt`)));
  const files = {
    ".gitignore": ".venv\n__pycache__\n",
    "deploy.sh": `#!/bin/sh\n${web.publish}\n`,
    "requirements.txt": "",
    // The table of the builder's would make this fail.
    "test_api.py": `import os, unittest
class Api(unittest.TestCase):
    def test_table(self):
        self.assertEqual(os.system(${JSON.stringify(`${fill} && test -s seen.txt`)}), 0)
`,
  };
  const repo = w.repo("api", files);
  w.write(web.root, { "api/version": w.git(repo, "rev-parse", "main") });
  w.configure(recipe("Python", { 5433: port, "https://api.example.com": `${web.url}/api` }));
  await w.approved("api", { a: {} });
  await w.drain();
  expect([await w.needs(), await w.show("api/a")]).toMatchObject([[], { state: "done", delivery: "verified" }]);
  expect([tree(w, repo), await web.served("api/seen.txt")]).toEqual([[...Object.keys(files), "seen.txt"].sort(), "42"]);
  const ready = expect.stringContaining("ready to accept connections");
  expect(await logsOf(w, "api/a", `service-${port}`)).toEqual([ready, ready]);
  expect(running(`-p ${port} -k`)).toBe(false);
});

test.each([true, false])("a daemon ends with a killed Chief, and its files stay out (sandbox: %s)", async (sandbox) => {
  const w = processWorld({ builder: "waits" });
  const name = randomUUID();
  const wait = "echo kept > work.txt; exec sleep 600";
  w.configure({ agents: { waits: { type: "command", command: ["/bin/sh", "-c", wait], sandbox } } });
  const script = postgresScript({ data: "pgdata", options: `-c cluster_name=${name}` });
  const repo = w.project("shop", { sandbox, services: [{ run: "./db.sh", port: freePort() }] }, { "db.sh": script });
  await w.approved("shop", { a: {} });
  const dispatcher = w.start(["dispatch", "--drain"]);
  await until(() => existsSync(join(w.work, "shop/a/work.txt")));
  expect(running(name)).toBe(true);
  dispatcher.child.kill("SIGKILL");
  await until(() => !running(name));

  w.configure({ builder: "scripted", projects: { shop: { services: [] } } });
  await w.drain();
  expect(tree(w, repo)).toEqual(["a.txt", "db.sh", "work.txt"]);
});

test("what a service writes is neither committed nor seen by the check, and the builder's files beside it are", async () => {
  const w = world();
  const { repo, port } = withStore(w);
  w.configure({ projects: { shop: { env: { API_TOKEN: "tok-4f9a1c77e2" } } } });
  w.script({ builder: ({ sh, write }) => void write("db/seen.txt", sh("curl -s $STORE/add")) });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect([tree(w, repo), w.git(repo, "show", "main:db/seen.txt")]).toEqual([["db/seen.txt", "store.js"], "shop:x"]);
  const [log] = await logsOf(w, "shop/a", `service-${port}`);
  expect(log).toMatch(/^\$ node store.js shop\nserving with \[secret\]\n.*out of the worktree: db\/rows\./s);
});

test("a service that does not start is one question for all orders, costs nothing, and is mended on main", async () => {
  // A call that was charged its cap would use this up.
  const w = world({ budget: { perOrder: 3 } });
  const { repo, port } = withStore(w);
  w.commit(repo, { "store.js": "console.log('connection refused by nobody'); process.exit(2)" });
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  const question = await onlyQuestion(w, "setup");
  expect(question).toMatchObject({
    orders: ["shop/a", "shop/b"],
    context: expect.stringContaining(`the service on port ${port} did not start (exit 2)`),
    detail: "$ node store.js shop\nconnection refused by nobody",
  });
  expect(w.calls()).toEqual([]);
  w.commit(repo, { "store.js": STORE });
  await w.drain();
  expect([await w.needs(), await w.states()]).toEqual([[], { "shop/a": "done", "shop/b": "done" }]);
});

test.each([
  ["service", "node store.js shop", "curl -s $STORE/die; true", "stopped (exit 3)"],
  ["daemon", "node store.js shop &", "curl -s $STORE/die; echo x > junk; false", "stopped listening"],
])("a %s that dies under the check is a question, and no round", async (_, run, check, reason) => {
  const w = world({ dispatch: { rounds: 1 } });
  const { port, repo } = withStore(w, { check });
  w.configure({ projects: { shop: { services: [{ run, port }] } } });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(stagesOf(await w.show("shop/a"))).toEqual(["prepare pass", "build pass", "check crash", "check crash"]);
  w.configure({ projects: { shop: { check: "true" } } });
  const { context, detail } = await answer(w, "setup", "retry");
  expect([context, detail]).toEqual([expect.stringContaining(reason), expect.stringContaining("out of memory")]);
  expect([w.calls("builder").length, tree(w, repo)]).toEqual([1, ["a.txt", "store.js"]]);
});

test("a service that dies stops the builder, whose edits are kept", async () => {
  const w = world();
  const { repo } = withStore(w);
  w.script({
    builder: ({ sh, write, round, pauseAt }) =>
      write(`${round}.txt`, "x") ?? (round === 1 ? sh("curl -s $STORE/die; true") || pauseAt("never") : undefined),
  });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(tree(w, repo)).toEqual(["1.txt", "2.txt", "store.js"]);
});

test.each([
  ["at the check", "", ["check crash", "check fail", "build pass"]],
  ["while it is built", "curl -s $STORE/die; sleep 600", ["build crash", "build pass"]],
])("an order that breaks a service %s goes back to its builder", async (_, next, stages) => {
  const w = world();
  const { repo, port } = withStore(w);
  const services = [{ run: "! grep -rsx broken migrations && node store.js shop", port }];
  w.configure({ projects: { shop: { services } } });
  w.script(
    {
      builder: ({ write, sh, round, vars }) =>
        void (write("migrations/1.sql", round === 1 ? "broken" : "sound") ?? (round === 1 && sh(`true; ${vars.next}`))),
    },
    { next },
  );
  await w.approved("shop", { a: {} });
  await w.drain();
  expect([await w.needs(), w.git(repo, "show", "main:migrations/1.sql")]).toEqual([[], "sound"]);
  expect(stagesOf(await w.show("shop/a")).join()).toContain([...stages, "check pass"].join());
  expect(w.calls("builder")[1].prompt).toContain("Chief has not started them");
});

test("on a shared network, two projects take turns at one port", async () => {
  const w = world();
  const { port } = withStore(w);
  withStore(w, {}, { name: "blog", port });
  w.script({ builder: ({ sh, write, pauseAt }) => write("seen.txt", sh("curl -s $STORE")) ?? pauseAt("here") });
  await w.approved("shop", { a: {} });
  await w.approved("blog", { a: {} });
  const drained = w.start(["dispatch", "--drain"]);
  await w.reached("here");
  const waiting = w.calls()[0].order === "shop/a" ? "blog/a" : "shop/a";
  const logs = () => logsOf(w, waiting, `service-${port}`).catch(() => []);
  await until(async () => (await logs()).join().includes(`Waiting for port ${port}`));
  w.letGo("here");
  await drained;
  const seen = ["shop", "blog"].map((name) => w.git(join(w.user, "code", name), "show", "main:seen.txt"));
  expect([seen, await w.needs()]).toEqual([["shop:", "blog:"], []]);
});

test("on a shared network, nothing runs against the owner's own server on that port, not even setup", async () => {
  const w = world();
  const { port } = withStore(w, { setup: "curl -s $STORE/migrate; true" });
  const owners = await ownersServer(port);
  await w.approved("shop", { a: {} });
  await w.drain();
  expect((await onlyQuestion(w, "setup")).context).toContain(`(process ${process.pid}) is listening there`);
  expect([owners.requests, w.calls()]).toEqual([[], []]);
  owners.close();
  await answer(w, "setup", "retry");
  expect(await w.states()).toEqual({ "shop/a": "done" });
});

test("nor against one that takes the port while the service starts", async () => {
  const w = world();
  const { port } = withStore(w);
  const started = join(w.dir, "started");
  w.configure({ projects: { shop: { services: [{ run: `touch '${started}'; sleep 600`, port }] } } });
  await w.approved("shop", { a: {} });
  const drained = w.start(["dispatch", "--drain"]);
  await until(() => existsSync(started));
  const owners = await ownersServer(port);
  await drained;
  await onlyQuestion(w, "setup");
  expect([owners.requests, w.calls()]).toEqual([[], []]);
});

test.runIf(process.platform === "linux")(
  "a sandbox has its own server on the owner's port, even if that is granted",
  async () => {
    const w = world({ builder: "curl" });
    const build = `curl -s $STORE > seen.txt; echo '{"status":"done"}' > $CHIEF_RESULT`;
    w.configure({ agents: { curl: { type: "command", command: ["/bin/sh", "-c", build] } } });
    const port = freePort();
    const { repo } = withStore(w, { sandbox: true, network: [`localhost:${port}`] }, { port });
    const owners = await ownersServer(port);
    await w.approved("shop", { a: {} });
    await w.drain();
    expect([w.git(repo, "show", "main:seen.txt"), owners.requests]).toEqual(["shop:", []]);
  },
);

test("a change to a service's script waits for the owner", async () => {
  const w = world();
  withStore(w);
  w.script({ builder: ({ sh }) => void sh("echo '// more' >> store.js") });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(JSON.stringify(await onlyQuestion(w, "final-approval"))).toContain("store.js");
});

test("the test evidence and the check of main have the services", async () => {
  const w = world({ dispatch: { rounds: 1 } });
  withStore(w, { check: "curl -s $STORE && test ! -e broken && { test ! -e a.test.js || test -e a.js; }" });
  w.script({
    "builder a": ({ write }) => write("a.js", "1") ?? write("a.test.js", "assert.equal(1, 1)"),
    "builder b": ({ write }) => write("broken", ""),
  });
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  expect((await w.show("shop/a")).tests.proof).toBe("fails-without");
  // Without its service, main would have been blamed.
  expect((await onlyQuestion(w, "check-failed")).orders).toEqual(["shop/b"]);
});

test("`env` reaches the setup of a worktree and not that of a deploy, and globs are copied and kept out", async () => {
  const w = world();
  const web = await site(w);
  const seen = join(w.dir, "seen");
  const settings = { setup: `echo "[$MODE]" >> '${seen}'`, env: { MODE: "test" }, copy: ["apps/*/.env*"] };
  const repo = web.project("shop", settings, { "apps/web/.env.example": "KEY=\n" });
  w.write(repo, { "apps/web/.env.local": "KEY=k-93b1f7c2aa41\n" });
  w.script({
    builder: ({ sh }) => void console.log(sh("cat apps/web/.env.local; echo NEW= >> apps/web/.env.example")),
  });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect([await w.states(), readFileSync(seen, "utf8")]).toEqual([{ "shop/a": "done" }, "[test]\n[]\n"]);
  expect(w.git(repo, "show", "--format=", "--name-only", "main")).toBe("apps/web/.env.example");
  expect(await logsOf(w, "shop/a", "builder")).toEqual([expect.stringContaining("KEY=[secret]")]);
});

test.each([
  ["claude", true],
  ["claude", false],
  ["codex", false],
  ["opencode", false],
])("`env` reaches the commands of %s and does not steer it (sandbox: %s)", async (type, sandbox) => {
  const w = world({ builder: type });
  await agent(w, type, building(shell('echo "$ANTHROPIC_BASE_URL $QUOTED" > seen.txt')));
  w.configure({ agents: { [type]: { sandbox } } });
  const url = `http://127.0.0.1:${freePort()}`;
  const env = { ANTHROPIC_BASE_URL: url, OPENAI_BASE_URL: url, NODE_OPTIONS: "--require ./none.js", QUOTED: "it's $A" };
  const repo = w.project("shop", { env, sandbox });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(w.git(repo, "show", "main:seen.txt")).toBe(`${url} it's $A`);
});

test("the rehearsal passes with the Postgres that set-up suggests, and asks about a service that fails", async () => {
  const w = world();
  w.env.PATH += `:${postgresBin()}`;
  const files = { ".env.example": "DATABASE_URL=postgresql://shop:pw@localhost:5432/shop_dev\n" };
  const repo = w.project("shop", { sandbox: true, check: psql("select 1") }, files);
  const { env, services } = suggestExtras({ dir: repo, env: w.env });
  w.script({ builder: ({ prompt, sh }) => void sh(/with your shell tool: (.*)/.exec(prompt)[1]) });
  const rehearse = async () => {
    const findings = JSON.parse((await w.run(["doctor", "--json", "--rehearse", "shop"])).stdout);
    const parts = findings.filter(({ subject }) => /^rehearsal of shop: (services|check)/.test(subject));
    return parts.map(({ subject, level, text }) => `${subject.split(": ")[1]} ${level}: ${text}`);
  };
  const { port } = services[0];
  w.configure({ projects: { shop: { env, services: [{ run: "echo no disk; false", port }] } } });
  expect(await rehearse()).toEqual([expect.stringMatching(/^services fault: .*did not start \(exit 1\).*no disk/s)]);
  await onlyQuestion(w, "setup");
  w.configure({ projects: { shop: { services } } });
  expect(await rehearse()).toEqual([expect.stringMatching(/^services ok: /), expect.stringMatching(/^check ok: /)]);
  expect(await w.needs()).toEqual([]);
});
