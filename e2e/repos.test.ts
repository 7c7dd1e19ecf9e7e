import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answer, onlyQuestion, subjects, tree } from "./support/check";
import { world } from "./support/night";
import { pauseGit } from "./support/pause";
import { withRemote } from "./support/remote";

test("hooks do not run, signing does not prompt, and no git identity is needed", async () => {
  const w = world();
  const repo = w.project("shop");
  const ran = join(w.dir, "ran");
  const trap = `#!/bin/sh\necho "$0" >> '${ran}'\nexit 1\n`;
  const hooks = [
    "pre-commit",
    "commit-msg",
    "post-checkout",
    "post-merge",
    "reference-transaction",
    "post-index-change",
  ];
  w.write(repo, Object.fromEntries([...hooks, "gpg", "fsmonitor"].map((hook) => [`.git/hooks/${hook}`, trap])));
  const settings = {
    "commit.gpgSign": "true",
    "gpg.program": join(repo, ".git/hooks/gpg"),
    "user.useConfigOnly": "true",
  };
  for (const setting of Object.entries(settings)) w.git(repo, "config", ...setting);
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(existsSync(ran)).toBe(false);
  expect(w.git(repo, "log", "-1", "--format=%s by %an")).toBe("A by Chief");
});

test("spaces, accents and shell characters in paths and titles stay text", async () => {
  const w = world();
  const repo = w.project("mein Café");
  w.git(repo, "config", "user.name", "Owner");
  w.git(repo, "config", "user.email", "owner@example.com");
  const title = '--force $(touch pwned) `touch pwned` "; touch pwned #';
  const files = ["-rf", "résumé 2.txt", ":(glob)*", "new\nline"];
  w.script({ builder: ({ write, vars }) => void vars.files.map((file) => write(`./${file}`, "x")) }, { files });
  await w.approved("mein Café", { "결제-재시도": { title } });
  await w.drain();
  expect(w.git(repo, "log", "-1", "--format=%s by %an")).toBe(`${title} by Owner`);
  expect(tree(w, repo).sort()).toEqual([...files, "README.md"].sort());
});

test("what copy brings and what setup changed is never committed, even if the builder commits it", async () => {
  const w = world();
  const setup = "echo setup >> lock.txt; echo setup >> both.txt; echo x > generated.txt; mkdir deps; echo x > deps/lib";
  const files = { ".gitignore": ".env.test\ndeps/\n", "lock.txt": "1\n", "both.txt": "1\n" };
  const repo = w.project("shop", { setup, copy: [".env.test"], check: "cat .env.test deps/lib" }, files);
  w.write(repo, { ".env.test": "DB_PASSWORD=hunter2-hunter2\n" });
  w.script({
    builder: ({ write, fs, sh }) => {
      write(".gitignore", "");
      fs.appendFileSync("both.txt", "builder\n");
      sh("git add -A && git -c user.name=b -c user.email=b@example.com commit -qm everything");
      console.log(fs.readFileSync(".env.test", "utf8"));
      return { status: "done", summary: "The password is hunter2-hunter2" };
    },
  });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(w.git(repo, "show", "--name-only", "--format=", "main").split("\n")).toEqual([".gitignore", "both.txt"]);
  expect(subjects(w, repo)).toEqual(["A", "Start"]);

  const order = await w.show("shop/a");
  const logs = order.evidence.jobs.map((job) => readFileSync(join(w.home, "state/logs", job.log), "utf8")).join("");
  expect(logs).toContain("DB_PASSWORD=");
  expect(logs + JSON.stringify(order) + w.git(repo, "log", "-p", "main")).not.toContain("hunter2");
});

test("setup only ever runs on code from main, also when a run is resumed", async () => {
  const w = world();
  const log = join(w.dir, "setups");
  const repo = w.project("shop", { setup: `cat lib.txt >> '${log}'; echo setup >> lib.txt` }, { "lib.txt": "main\n" });
  w.script({
    builder: ({ write, round, fs }) =>
      round === 1
        ? (write("lib.txt", "branch\n") ?? { status: "question", question: "Go on?" })
        : write("seen.txt", fs.readFileSync("lib.txt")),
  });
  await w.approved("shop", { a: {} });
  await w.drain();
  await answer(w, "agent-question", "--text", "Yes");
  expect(readFileSync(log, "utf8")).toBe("main\nmain\n");
  expect(w.git(repo, "show", "main:seen.txt")).toBe("branch");
});

test("a failing setup is one question for the project, and nothing is built", async () => {
  const w = world();
  const repo = w.project("shop", { setup: "ls ready || { echo 'no lockfile'; exit 1; }" });
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  expect(await onlyQuestion(w, "setup")).toMatchObject({
    orders: ["shop/a", "shop/b"],
    detail: expect.stringContaining("no lockfile"),
  });
  expect(w.calls()).toEqual([]);
  w.commit(repo, { ready: "" }, "Mend");
  await answer(w, "setup", "retry");
  expect(subjects(w, repo)).toEqual(["B", "A", "Mend", "Start"]);
});

test("a file to copy that does not exist is named", async () => {
  const w = world();
  w.project("shop", { copy: [".env.test"] });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect((await onlyQuestion(w, "setup")).context).toContain(".env.test");
});

test("submodules are filled, and an edit inside one is kept and asked about", async () => {
  const w = world({ projects: { vendor: { ignore: true } } });
  const vendor = w.repo("vendor", { "lib.txt": "vendored\n" });
  const repo = w.project("shop", { check: "cat vendor/lib.txt && touch vendor/built" });
  w.git(repo, "-c", "protocol.file.allow=always", "submodule", "add", "-q", vendor, "vendor");
  w.git(repo, "commit", "-qm", "Vendor");
  w.script({ "builder b": ({ write }) => write("vendor/lib.txt", "patched\n") });
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "done", "shop/b": "needs-you" });
  expect(existsSync(w.calls("builder")[0].cwd)).toBe(false);
  expect((await onlyQuestion(w, "setup")).question).toContain("vendor");
  expect(readFileSync(join(w.calls("builder")[1].cwd, "vendor/lib.txt"), "utf8")).toBe("patched\n");
});

test("LFS files are real in the worktree, pointers in the commit, and their content is pushed", async () => {
  const w = world();
  const repo = w.project("shop", { check: "grep -q picture old.bin", push: true });
  w.git(repo, "lfs", "install", "--local");
  w.commit(repo, { ".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n", "old.bin": "old picture" });
  const { remote } = withRemote(w, repo);
  w.script({ builder: ({ write }) => write("new.bin", "new picture") });
  await w.approved("shop", { a: {} });
  await w.drain();
  await answer(w, "deploy-unknown", "approve");

  const oid = /sha256:(\w+)/.exec(w.git(remote, "show", "main:new.bin"))[1];
  expect(readFileSync(join(remote, "lfs/objects", oid.slice(0, 2), oid.slice(2, 4), oid), "utf8")).toBe("new picture");
  expect(readFileSync(join(repo, "new.bin"), "utf8")).toBe("new picture");
});

test("an LFS repo without LFS set up is a question, not a build on pointer files", async () => {
  const w = world();
  w.env.GIT_CONFIG_NOSYSTEM = "1";
  w.project("shop", {}, { ".gitattributes": "*.bin filter=lfs -text\n" });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect((await onlyQuestion(w, "setup")).context).toContain("git lfs install");
});

test("main catches up with its upstream first, and nothing is pushed unasked", async () => {
  const w = world();
  const repo = w.project("shop");
  const { remote, pushFromElsewhere } = withRemote(w, repo);
  pushFromElsewhere({ "theirs.txt": "x" }, "Theirs");
  await w.approved("shop", { a: {} });
  await w.drain();
  expect([subjects(w, repo), subjects(w, remote)]).toEqual([
    ["A", "Theirs", "Start"],
    ["Theirs", "Start"],
  ]);
});

test("a push is verified on the remote; one that is refused asks, and runs no deploy", async () => {
  const w = world();
  const deployed = join(w.dir, "deployed");
  const repo = w.project("shop", { push: true, deploy: `touch '${deployed}'` });
  const { remote } = withRemote(w, repo);
  w.write(remote, { "hooks/pre-receive": "#!/bin/sh\ntest -e allow || { echo 'protected branch'; exit 1; }\n" });
  await w.approved("shop", { a: {} });
  await w.drain();
  await answer(w, "deploy-unknown", "approve");
  expect((await onlyQuestion(w, "deploy-failed")).detail).toContain("protected branch");
  expect(existsSync(deployed)).toBe(false);

  w.write(remote, { allow: "" });
  await answer(w, "deploy-failed", "retry");
  expect(subjects(w, remote)).toEqual(["A", "Start"]);
  expect((await w.show("shop/a")).next).toContain("deployed, unverified");
});

test("a branch of the owner's with the order's name is left alone", async () => {
  const w = world();
  const repo = w.project("shop");
  w.git(repo, "branch", "chief/a");
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(await w.show("shop/a")).toMatchObject({ state: "done", branch: "chief/a-2" });
  expect(subjects(w, repo, "chief/a")).toEqual(["Start"]);
});

test("a branch that the owner switches to during the fetch is not the one that moves", async () => {
  const w = world();
  const repo = w.project("shop");
  withRemote(w, repo).pushFromElsewhere({ "theirs.txt": "x" }, "Theirs");
  await w.approved("shop", { a: {} });
  pauseGit(w, "fetch", "after");
  const running = w.start(["dispatch"]);
  await w.reached("here");
  w.git(repo, "switch", "-qc", "feature");
  w.letGo("here");
  await running;
  expect([subjects(w, repo, "feature"), subjects(w, repo)]).toEqual([["Start"], ["A", "Theirs", "Start"]]);
});

test("the check does not see a new file that git ignores; the builder is told, and the file is kept", async () => {
  const w = world();
  const repo = w.project(
    "shop",
    { setup: "mkdir node_modules", check: "test -d node_modules && cat $(cat a.txt) || test ! -e a.txt" },
    { ".gitignore": "build/\nnode_modules/\n" },
  );
  w.script({
    builder: ({ write, round }) => {
      const helper = round === 1 ? "src/build/helper.sh" : "src/helper.sh";
      return write("node_modules/dep/index.js", "") ?? write(helper, "the helper") ?? write("a.txt", helper);
    },
  });
  await w.approved("shop", { a: {} });
  await w.drain();
  const [, kept] = /Git ignores src\/build, .* kept in (.*)\./.exec(w.calls("builder")[1].prompt);
  expect(readFileSync(join(kept, "src/build/helper.sh"), "utf8")).toBe("the helper");
  expect(tree(w, repo)).toEqual([".gitignore", "a.txt", "src/helper.sh"]);
});

test("a folder that the builder replaces with a link is committed as that", async () => {
  const w = world();
  const repo = w.project("shop", {}, { "docs/a.md": "a" });
  w.script({ builder: ({ sh }) => void sh("mv docs manual && ln -s manual docs") });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(tree(w, repo)).toEqual(["docs", "manual/a.md"]);
});

test("a worktree that git cannot read is a question with a way out, and is kept", async () => {
  const w = world();
  w.project("shop");
  w.script({
    builder: ({ sh, round, write }) =>
      void [write("a.txt", "work"), round === 1 && sh('echo junk > "$(git rev-parse --git-dir)/index"')],
  });
  await w.approved("shop", { a: {} });
  await w.drain();
  await answer(w, "crash", "retry");
  const question = await onlyQuestion(w, "crash");
  await w.chief("answer", question.id, "redo");
  await w.drain();
  expect([await w.states(), readFileSync(join(w.calls()[0].cwd, "a.txt"), "utf8")]).toEqual([
    { "shop/a": "done" },
    "work",
  ]);
});

test("a submodule that cannot be fetched is one question that gives git's reason", async () => {
  const w = world({ projects: { vendor: { ignore: true } } });
  const vendor = w.repo("vendor");
  const repo = w.project("shop");
  w.git(repo, "-c", "protocol.file.allow=always", "submodule", "add", "-q", vendor, "vendor");
  w.git(repo, "commit", "-qm", "Vendor");
  rmSync(vendor, { recursive: true });
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  expect(await onlyQuestion(w, "setup")).toMatchObject({
    orders: ["shop/a", "shop/b"],
    context: expect.stringContaining("does not exist"),
  });
});
