import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../test/scratch";
import { onlyQuestion, subjects, tree } from "./support/check";
import { world } from "./support/night";

const SETTINGS = {
  "merge.verifySignatures": "true",
  "branch.main.mergeOptions": "--verify-signatures --no-ff --strategy=ours",
  "pull.twohead": "ours",
  "merge.ff": "false",
  "merge.autoStash": "true",
  "pull.rebase": "true",
  "rebase.forkPoint": "true",
  "fetch.prune": "true",
  "fetch.pruneTags": "true",
  "fetch.fsckObjects": "true",
  "protocol.file.allow": "never",
  "protocol.version": "0",
  "diff.noprefix": "true",
  "diff.orderFile": "missing",
  "diff.external": "false",
  "status.showUntrackedFiles": "no",
  "status.short": "true",
  "core.ignoreStat": "true",
  "core.autocrlf": "input",
  "core.safecrlf": "true",
  "core.sparseCheckout": "true",
  "commit.cleanup": "strip",
  "i18n.commitEncoding": "ISO-8859-1",
  "safe.bareRepository": "explicit",
  "worktree.useRelativePaths": "true",
  "worktree.guessRemote": "true",
};

test.each(["main", "feature"])("no git setting of the owner's, who is on %s, changes what lands", async (branch) => {
  const w = world();
  const repo = w.project("shop");
  w.script({
    builder: async ({ write, pauseAt }) => {
      write("README.md", "edited\n");
      write("mixed.txt", "one\r\ntwo\n");
      await pauseAt("build");
    },
  });
  await w.approved("shop", { a: { title: "Café" } });
  for (const setting of Object.entries(SETTINGS)) w.git(repo, "config", "--global", ...setting);
  const running = w.drain();
  await w.reached("build");
  renameSync(join(w.user, ".gitconfig"), join(w.user, "aside"));
  w.commit(repo, { "mine.txt": "x" }, "Mine");
  if (branch !== "main") w.git(repo, "switch", "-qc", branch);
  renameSync(join(w.user, "aside"), join(w.user, ".gitconfig"));
  w.letGo("build");
  await running;
  renameSync(join(w.user, ".gitconfig"), join(w.user, "aside"));
  expect(await w.needs()).toEqual([]);
  expect(subjects(w, repo)).toEqual(["Café", "Mine", "Start"]);
  expect(tree(w, repo)).toEqual(["README.md", "mine.txt", "mixed.txt"]);
  expect(w.git(repo, "show", "main:README.md")).toBe("edited");
});

/** Hooks in the config came with git 2.54. `.ci/run` installs such versions here. */
const GITS = join(ROOT, "node_modules/.cache/git");
const newGits = existsSync(GITS) ? readdirSync(GITS) : [];

test.for(newGits.length ? newGits : [null])("hooks in the config of git %s do not run", async (version, { skip }) => {
  if (!version) return skip("no git with hooks in its config is installed");
  const w = world();
  w.env.PATH = `${join(GITS, version, "bin")}:${w.env.PATH}`;
  const repo = w.project("shop");
  const ran = join(w.dir, "ran");
  w.git(repo, "config", "--global", "hook.mine.command", `echo >> '${ran}' #`);
  for (const event of ["post-checkout", "post-merge", "reference-transaction", "post-index-change"])
    w.git(repo, "config", "--global", "--add", "hook.mine.event", event);
  await w.approved("shop", { a: {} });
  await w.drain();
  expect([subjects(w, repo), existsSync(ran)]).toEqual([["A", "Start"], false]);
  w.git(repo, "branch", "by-hand");
  expect(existsSync(ran)).toBe(true);
});

function encrypted(w) {
  const repo = w.project("shop", { check: "grep -q token secret.env" });
  w.git(repo, "crypt", "init");
  w.commit(repo, { ".gitattributes": "secret* filter=git-crypt diff=git-crypt\n", "secret.env": "token=old\n" });
  return repo;
}

test("in an unlocked git-crypt repo the work sees plain text, and the commit holds none", async () => {
  const w = world();
  const repo = encrypted(w);
  w.script({ builder: ({ write }) => write("secret.env", "token=new\n") ?? write("secret2.env", "more=added\n") });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "done" });
  for (const file of ["secret.env", "secret2.env"])
    expect(w.git(repo, "cat-file", "blob", `main:${file}`).slice(0, 10)).toBe("\0GITCRYPT\0");
  expect(w.calls("reviewer")[0].prompt).toMatch(/-token=old\n\+token=new.*\+more=added/s);
  expect([readFileSync(join(repo, "secret.env"), "utf8"), w.git(repo, "status", "-s")]).toEqual(["token=new\n", ""]);
});

test("in the sandbox git-crypt's key is hidden, and git status and git diff work without it", async () => {
  const w = world();
  const repo = encrypted(w);
  const edit = "echo token=new > secret.env; echo edited > README.md";
  const check = `git status -s; ${edit}; git status -s; git diff README.md | tail -n 1; ! test -s '${repo}/.git/git-crypt/keys/default'`;
  w.configure({ projects: { shop: { sandbox: true, check } } });
  await w.approved("shop", { a: {} });
  await w.drain();
  const { result, output } = (await w.show("shop/a")).evidence.stages.find(({ stage }) => stage === "check");
  expect([result, output.split("\n").slice(1)]).toEqual(["pass", ["M README.md", " M secret.env", "+edited"]]);
});

test.each([
  ["takes a file out of git-crypt's hands", false, "secret.env (not encrypted)"],
  ["writes a secret file in a locked repo", true, "secret2.env (not encrypted)"],
])("an order that %s waits for the owner", async (_, locked, named) => {
  const w = world({ projects: { shop: {} } });
  const repo = encrypted(w);
  w.configure({ projects: { shop: { check: "true" } } });
  if (locked) w.git(repo, "crypt", "lock");
  const files = locked ? { "secret2.env": "plain" } : { ".gitattributes": "", "secret.env": "plain" };
  w.script({ builder: ({ write, vars }) => void Object.entries(vars).map((file) => write(...file)) }, files);
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(JSON.stringify(await onlyQuestion(w, "final-approval"))).toContain(named);
});

test("in the sandbox an encrypted file that the order has changed looks committed", async () => {
  const w = world();
  encrypted(w);
  w.configure({ projects: { shop: { sandbox: true, check: "git diff --exit-code" } } });
  w.script({ builder: ({ write }) => write("secret.env", "token=new\n") });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect([await w.states(), w.calls("builder").length]).toEqual([{ "shop/a": "done" }, 1]);
});

test("in the sandbox git status sees a changed LFS file", async () => {
  const w = world();
  const repo = w.project("shop", {
    sandbox: true,
    check: "echo other picture > old.bin && git status -s | grep old.bin && git diff",
  });
  w.git(repo, "lfs", "install", "--local");
  w.commit(repo, { ".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n", "old.bin": "first picture\n" });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect([await w.needs(), await w.states()]).toEqual([[], { "shop/a": "done" }]);
});
