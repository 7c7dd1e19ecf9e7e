import { chmodSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { withRemote } from "@/e2e/support/remote";
import { makeScratch } from "@/test/scratch";
import { dryRunPush, peekTip } from "./dry-run";
import { pushBranch } from "./remote";

const ORIGIN = { remote: "origin", ref: "refs/heads/main", tracking: "refs/remotes/origin/main" };

function setUp() {
  const w = makeScratch();
  onTestFinished(w.remove);
  const dir = w.repo("shop");
  const origin = withRemote(w, dir);
  w.commit(dir, { "new.txt": "new" });
  const clone = join(w.dir, "clone");
  const toClone = () => w.git(dir, "remote", "set-url", "origin", clone);
  const refs = () => [dir, origin.remote, clone].map((each) => w.git(each, "for-each-ref"));
  return { ...w, ...origin, shop: dir, clone, toClone, refs, repo: { dir, env: w.env } };
}

async function refusingServer(status) {
  const server = createServer((_request, response) => response.writeHead(status).end());
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  return `http://127.0.0.1:${server.address().port}/shop.git`;
}

const pushUrl = (w, url) => w.git(w.shop, "remote", "set-url", "--push", "origin", url);
const updateInstead = (w) => {
  w.toClone();
  w.git(w.clone, "config", "receive.denyCurrentBranch", "updateInstead");
};
const readOnly = (w) => {
  chmodSync(join(w.remote, "objects"), 0o555);
  onTestFinished(() => chmodSync(join(w.remote, "objects"), 0o755));
};

test.each([
  ["a bare remote", () => {}, "accepted", /cannot try a server's hooks or branch protection/],
  ["a file URL", (w) => pushUrl(w, `file://${w.remote}`), "accepted", /passed/],
  ["a checkout that takes pushes", updateInstead, "accepted", /passed/],
  ["a checkout on another branch", (w) => [w.toClone(), w.git(w.clone, "switch", "-qc", "x")], "accepted", /passed/],
  ["a checkout of main", (w) => w.toClone(), "refused", /main is checked out in/],
  ["an edited checkout", (w) => [updateInstead(w), w.write(w.clone, { "README.md": "x" })], "refused", /uncommitted/],
  ["a remote that is ahead", (w) => w.pushFromElsewhere({ "b.txt": "b" }), "refused", /rejected/],
  ["a push URL that is gone", (w) => pushUrl(w, join(w.dir, "gone")), "refused", /does not appear to be/],
  ["a server that wants a login", async (w) => pushUrl(w, await refusingServer(401)), "refused", /Username/],
  ["a login that may only read", async (w) => pushUrl(w, await refusingServer(403)), "refused", /403/],
  ["a hidden branch", (w) => w.git(w.remote, "config", "receive.hideRefs", "refs/heads"), "refused", /hideRefs/],
  ["a locked branch", (w) => w.write(w.remote, { "refs/heads/main.lock": "" }), "refused", /main\.lock/],
  [
    "a refusing hook",
    (w) => w.write(w.remote, { "hooks/pre-receive": "#!/bin/sh\nexit 1\n" }),
    "unsure",
    /did not run .*pre-receive/,
  ],
  [
    "a hook in another folder",
    (w) => [
      w.git(w.remote, "config", "core.hooksPath", "own"),
      w.write(w.remote, { "own/update": "#!/bin/sh\nexit 1" }),
    ],
    "unsure",
    /own\/update/,
  ],
  // Root may write anywhere.
  ...(process.getuid() === 0 ? [] : [["a read-only remote", readOnly, "refused", /read-only/]]),
])("a dry push to %s changes nothing, and says what the real one does", async (_name, arrange, verdict, text) => {
  const w = setUp();
  await arrange(w);
  const [before, tip] = [w.refs(), w.git(w.shop, "rev-parse", "main")];
  expect(await dryRunPush(w.repo, ORIGIN, tip)).toEqual({ verdict, text: expect.stringMatching(text) });
  expect(w.refs()).toEqual(before);
  const pushed = await pushBranch(w.repo, ORIGIN, tip).then(
    () => true,
    () => false,
  );
  expect(pushed).toBe(verdict === "accepted");
});

test("a look at the remote brings its commits and moves no ref", async () => {
  const w = setUp();
  w.pushFromElsewhere({ "b.txt": "b" }, "From elsewhere");
  const before = w.refs();
  expect(w.git(w.shop, "log", "-1", "--format=%s", await peekTip(w.repo, ORIGIN))).toBe("From elsewhere");
  expect(await peekTip(w.repo, { ...ORIGIN, ref: "refs/heads/none" })).toBe(null);
  expect(w.refs()).toEqual(before);
});
