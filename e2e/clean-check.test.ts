import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { onlyQuestion, stagesOf, subjects, tree } from "./support/check";
import { world } from "./support/night";

const IGNORE = { ".gitignore": "node_modules/\n.venv/\n.env\ndist/\n__pycache__/\n" };
const INSTALL = "mkdir -p node_modules/dep && echo good > node_modules/dep/a && echo good > node_modules/dep/b";

/** A project whose builder runs `work`. `installs` counts the runs of its setup. */
function shop(settings, files, work) {
  const w = world({ dispatch: { rounds: 1 } });
  const log = join(w.dir, "installs");
  const setup = settings.setup && `${settings.setup} && echo >> '${log}'`;
  const repo = w.project("shop", { ...settings, setup }, { ...IGNORE, ...files });
  w.script({ builder: ({ sh, vars }) => void sh(`echo a > a.txt && ${vars.work}`) }, { work });
  const night = async () => {
    await w.approved("shop", { a: {} });
    await w.drain();
    return (await w.show("shop/a")).state;
  };
  return { w, repo, night, installs: () => readFileSync(log, "utf8").length };
}

function link(repo, path, target) {
  mkdirSync(dirname(join(repo, path)), { recursive: true });
  symlinkSync(target, join(repo, path));
}

const SEE = "find node_modules .env out -exec ls -dF {} + 2>&1; cat .env node_modules/dep/*; true";

test.each([
  ["touches nothing", "true", 1],
  ["adds to a package and a cache", "echo evil > node_modules/dep/c && mkdir -p node_modules/.cache/x", 1],
  ["makes a folder that git cannot hold", "mkdir out", 1],
  ["edits a copied file", "echo evil > .env", 1],
  ["replaces a copied file with a link", "rm .env && ln -s a.txt .env", 1],
  ["edits a package and back-dates it", "cd node_modules/dep && cp -p a r && echo evil > a && touch -r r a && rm r", 2],
  ["deletes from a package", "rm node_modules/dep/b", 2],
  ["links a package elsewhere", "mv node_modules/dep node_modules/x && ln -s x node_modules/dep", 2],
  ["makes node_modules a link", "mv node_modules dist && ln -s dist node_modules", 2],
])("the check sees only the commit, setup and copy if the builder %s", async (_, work, installs) => {
  const s = shop({ setup: INSTALL, copy: [".env"], check: SEE }, {}, work);
  s.w.write(s.repo, { ".env": "mine\n" });
  expect(await s.night()).toBe("done");
  const { output } = (await s.w.show("shop/a")).evidence.stages.find(({ stage }) => stage === "check");
  expect(output.split("\n\n")[0]).toBe(
    `$ ${SEE}\n${execFileSync("sh", ["-c", `${INSTALL}; ${SEE}`], { cwd: s.repo, env: s.w.env })}`.trim(),
  );
  expect(tree(s.w, s.repo)).toEqual([".gitignore", "a.txt"]);
  expect(s.installs()).toBe(installs);
});

test("work that passes only on an edited package does not land, and the evidence says why", async () => {
  const check = "test ! -e a.txt || grep -q patched node_modules/dep/a";
  const s = shop({ setup: INSTALL, check }, {}, "echo patched > node_modules/dep/a");
  await s.night();
  expect((await onlyQuestion(s.w, "check-failed")).detail).toContain("node_modules/dep/a");
  expect(subjects(s.w, s.repo)).toEqual(["Start"]);
});

test("what a check leaves behind cannot make the next one pass", async () => {
  const check = "test ! -e a.txt || test -e node_modules/seen || { touch node_modules/seen; false; }";
  const s = shop({ setup: INSTALL, check }, {}, "true");
  s.w.configure({ dispatch: { rounds: 2 } });
  await s.night();
  await onlyQuestion(s.w, "check-failed");
});

test("an edit that is hidden from git, or dated before setup's output, does not fool the check", async () => {
  const hide = "git update-index --assume-unchanged flag && echo on > flag";
  const hidden = shop({ check: "grep -q off flag" }, { flag: "off\n" }, hide);
  expect(await hidden.night()).toBe("done");
  const make = { Makefile: "dist/out: in\n\tmkdir -p dist && cp in dist/out\n", in: "good\n" };
  const dated = shop(
    { setup: "make", check: "make && grep -q good dist/out" },
    make,
    "echo bad > in; touch -t 200001010000 in",
  );
  await dated.night();
  await onlyQuestion(dated.w, "check-failed");
});

test.each([
  [
    "a dependency that the builder adds",
    "cp package.json node_modules/got",
    "echo new > package.json",
    "node_modules/got",
  ],
  ["what the builder generates again", "cp schema dist/got", "echo new > schema && cp schema dist/got", "dist/got"],
])("%s reaches the check through setup", async (_, make, work, got) => {
  const settings = { setup: `mkdir -p node_modules dist && ${make}`, check: `grep -q new ${got}` };
  const s = shop(settings, { "package.json": "old", schema: "old" }, work);
  await s.night();
  expect(stagesOf(await s.w.show("shop/a"))).toContain("check pass");
});

test("a change that breaks setup fails the check", async () => {
  const s = shop({ setup: "grep good a.lock" }, { "a.lock": "good" }, "echo bad > a.lock");
  await s.night();
  expect((await onlyQuestion(s.w, "check-failed")).detail).toContain("grep good a.lock");
});

test("a changed lockfile is not checked with main's packages where setup needs the owner's rights", async () => {
  const s = shop({ setup: 'test "$REGISTRY_LOGIN"' }, {}, "echo new > a.lock");
  s.w.env.REGISTRY_LOGIN = "the owner's";
  await s.night();
  expect(JSON.stringify(await onlyQuestion(s.w, "crash"))).toContain("grant what `setup` needs");
  expect([subjects(s.w, s.repo), s.w.calls("builder").length]).toEqual([["Start"], 1]);
});

test("a back-dated edit is committed, also where the owner's git goes by the date alone", async () => {
  const work = "cp -p flag r && echo new > flag && touch -r r flag && rm r";
  const setup = "touch -t 200001010000 flag && git update-index --refresh && sleep 1.1";
  const s = shop({ setup }, { flag: "old\n" }, work);
  s.w.git(s.repo, "config", "core.trustctime", "false");
  await s.night();
  expect(s.w.git(s.repo, "show", "main:flag")).toBe("new");
});

const WORKSPACE = {
  "packages/lib/index.js": "module.exports = 'old';",
  "packages/lib/cli.js": "#!/usr/bin/env node\nconsole.log(require('./index.js'));",
};

test.each([
  ["copy", () => ({ copy: ["node_modules", "packages"] })],
  ["a link that setup makes", (from) => ({ setup: `ln -s '${from}' node_modules` })],
  ["hard links that setup makes", (from) => ({ setup: `cp -al '${from}' node_modules` })],
])("node_modules that comes by %s leads to the worktree's packages", async (_, settingsFor) => {
  const check = `node -p "['lib', 'abs', 'far'].map(require).join()"; node_modules/.bin/lib; node_modules/.bin/dep`;
  const work = `echo "module.exports = 'new';" > packages/lib/index.js && echo >> node_modules/dep/own.js`;
  const s = shop({ check }, WORKSPACE, work);
  const own = "module.exports = 'dep';";
  s.w.configure({ projects: { shop: settingsFor(join(s.repo, "node_modules")) } });
  s.w.write(s.repo, {
    "node_modules/dep/cli.js": "#!/usr/bin/env node\nconsole.log(require('./own.js'));",
    "node_modules/dep/own.js": own,
  });
  link(s.w.dir, "global/far", join(s.repo, "packages/lib"));
  link(s.repo, "node_modules/far", join(s.w.dir, "global/far"));
  link(s.repo, "node_modules/lib", "../packages/lib");
  link(s.repo, "node_modules/abs", join(s.repo, "packages/lib"));
  link(s.repo, "node_modules/.bin/lib", "../lib/cli.js");
  link(s.repo, "node_modules/.bin/dep", "../dep/cli.js");
  link(s.repo, "node_modules/dangling", "../gone");
  expect(await s.night()).toBe("done");
  const { output } = (await s.w.show("shop/a")).evidence.stages.find(({ stage }) => stage === "check");
  expect(output.split("\n").slice(1, 4)).toEqual(["new,new,new", "new", "dep"]);
  expect(readFileSync(join(s.repo, "node_modules/dep/own.js"), "utf8")).toBe(own);
});

test("a copied venv runs the worktree's code, and a copied link to a secret still gives the secret", async () => {
  const files = { "src/shop.py": "print('old')" };
  const check = "cat .env; .venv/bin/tool; . .venv/bin/activate; python -c 'import shop'";
  const s = shop({ copy: [".venv", ".env"], check }, files, `echo "print('new')" > src/shop.py`);
  const python = (program, ...args) => execFileSync(program, args, { cwd: s.repo, env: s.w.env, encoding: "utf8" });
  python("python3", "-m", "venv", "--without-pip", ".venv");
  const own = join(s.repo, ".venv/bin/python");
  const packages = python(own, "-c", "import site; print(site.getsitepackages()[0])").trim();
  s.w.write(packages, { "__editable__.shop.pth": `${s.repo}/src\n` });
  s.w.write(s.repo, { ".venv/bin/tool": `#!${own}\nimport shop\n` });
  s.w.write(s.w.user, { "secrets/env": "on\n" });
  link(s.repo, ".env", join(s.w.user, "secrets/env"));
  expect(await s.night()).toBe("done");
  const { output } = (await s.w.show("shop/a")).evidence.stages.find(({ stage }) => stage === "check");
  expect(output.split("\n").slice(1)).toEqual(["on", "new", "new"]);
});

test("a link where git ignores a folder is not committed", async () => {
  const s = shop(
    {},
    { "app/.gitignore": "/cache/\n" },
    "ln -s app node_modules && ln -s .. app/cache && ln -s app alias",
  );
  expect(await s.night()).toBe("done");
  expect(tree(s.w, s.repo)).toEqual([".gitignore", "a.txt", "alias", "app/.gitignore"]);
});

test("the check's package cache is not the builder's to write", async () => {
  const w = world({ agents: { scripted: { sandbox: false } } });
  w.project("shop", { sandbox: true, check: 'echo "$npm_config_cache"' }, { "package.json": "{}" });
  await w.approved("shop", { a: {} });
  await w.drain();
  const { output } = (await w.show("shop/a")).evidence.stages.find(({ stage }) => stage === "check");
  expect(output.split("\n").at(-1)).toBe(join(w.home, "check-cache/shop/worktrees/a/check/npm"));
});

test("what a check writes in its cache reaches neither its second run nor another order's check", async () => {
  const w = world({ dispatch: { rounds: 1 } });
  const mark = 'mkdir -p "$npm_config_cache" && touch "$npm_config_cache/mark"';
  const check = `test -e "$npm_config_cache/mark" || { ${mark} && test ! -e c.txt; }`;
  w.project("shop", { sandbox: true, check }, { "package.json": "{}" });
  await w.approved("shop", { a: {}, c: { after: "a" } });
  await w.drain();
  expect((await onlyQuestion(w, "check-failed")).question).toContain("for shop/c");
});

test("a check that installs downloads a package once, and cannot change it for the next", async () => {
  const w = world();
  w.write(w.dir, { "package/package.json": '{"name":"tiny","version":"1.0.0"}' });
  const tarball = execFileSync("tar", ["-cz", "package"], { cwd: w.dir });
  let downloads = 0;
  const registry = createServer(({ url }, response) => {
    if (url.endsWith(".tgz")) downloads++;
    response.end(tarball);
  });
  await once(registry.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void registry.close());
  const url = `http://127.0.0.1:${registry.address().port}/`;
  w.write(w.user, { ".npmrc": `registry=${url}\n` });
  const manifest = { dependencies: { tiny: "1.0.0" } };
  const integrity = `sha512-${hash("sha512", tarball, "base64")}`;
  const packages = { "": manifest, "node_modules/tiny": { version: "1.0.0", resolved: `${url}tiny.tgz`, integrity } };
  const overwrite = 'find "$npm_config_cache" -type l -exec sh -c "echo other > {}" ";"';
  const check = `npm ci --no-audit --no-update-notifier && test -d node_modules/tiny && { ${overwrite}; true; }`;
  w.project(
    "shop",
    { sandbox: true, check },
    {
      ...IGNORE,
      "package.json": JSON.stringify(manifest),
      "package-lock.json": JSON.stringify({ lockfileVersion: 3, packages }),
    },
  );
  await w.approved("shop", { a: {}, b: { after: "a" }, c: { after: "b" } });
  await w.drain();
  expect([Object.values(await w.states()), downloads]).toEqual([["done", "done", "done"], 1]);
});

test("a flaky check costs no round, is shown, and is proposed for a fix once", async () => {
  const w = world();
  const coin = join(w.dir, "coin");
  w.project("shop", { check: `rm '${coin}' 2>/dev/null || { touch '${coin}'; echo timed out; false; }` });
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  expect(w.calls("builder")).toHaveLength(2);
  for (const id of ["shop/a", "shop/b"]) {
    const { state, evidence } = await w.show(id);
    expect([state, evidence.stages.find(({ stage }) => stage === "check")]).toMatchObject([
      "done",
      {
        result: "pass",
        flaky: true,
        summary: expect.stringContaining("flaky"),
        output: expect.stringContaining("\ntimed out"),
      },
    ]);
  }
  const open = await w.json("list");
  expect(open).toMatchObject([{ title: "Fix the flaky check", art: "dialog" }]);
  expect(existsSync(coin)).toBe(false);
});

test("a check that passes on a commit that it failed in the round before is flaky too", async () => {
  const w = world();
  const runs = join(w.dir, "runs");
  w.project("shop", { check: `test ! -e a.txt || { echo >> '${runs}'; test $(wc -l < '${runs}') -gt 2; }` });
  w.script({ builder: ({ write }) => write("a.txt", "the same") });
  await w.approved("shop", { a: {} });
  await w.drain();
  const checks = (await w.show("shop/a")).evidence.stages.filter(({ stage }) => stage === "check");
  expect(checks).toMatchObject([{ result: "fail" }, { result: "pass", flaky: true }]);
});

test("a check that fails once on main does not make main red", async () => {
  const w = world({ dispatch: { rounds: 1 } });
  const seen = join(w.dir, "seen");
  w.project("shop", { check: `test ! -e a.txt && { test -e '${seen}' || { touch '${seen}'; false; }; }` });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect((await onlyQuestion(w, "check-failed")).question).toContain("for shop/a");
  expect(Object.keys(await w.states())).toContain("shop/fix-the-flaky-check");
});

test.each([
  ["that package's code has it built again", "echo bad > a/index.js", "needs-you"],
  ["other code lands, also on a new build", "echo bad > b/index.js", "done"],
])("where setup builds a package, a change to %s", async (_, work, state) => {
  const settings = { setup: "mkdir -p a/dist && cp a/index.js a/dist", check: "grep -q good a/dist/index.js" };
  const { night, installs } = shop(settings, { "a/index.js": "good", "b/index.js": "good" }, work);
  expect([await night(), installs() > 1]).toEqual([state, true]);
});

test("a file's mode is committed as the check saw it, also where the owner's git ignores modes", async () => {
  const { w, repo, night } = shop({ check: "test -x tool" }, {}, "touch tool && chmod +x tool");
  w.git(repo, "config", "core.fileMode", "false");
  expect([await night(), w.git(repo, "ls-tree", "main", "tool")]).toEqual(["done", expect.stringMatching(/^100755/)]);
});
