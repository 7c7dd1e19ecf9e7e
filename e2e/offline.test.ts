import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openQuestions } from "@/lib/questions/open";
import { viewOrder } from "@/lib/queue/list";
import { HOUR, MINUTE } from "@/lib/text/duration";
import { gitServer } from "./support/git-server";
import { clocked, pass, world } from "./support/night";
import { withRemote } from "./support/remote";
import { shop } from "./support/shop";

const START = new Date().setHours(23, 0, 0, 0) + 24 * HOUR;
const kinds = (chief) => openQuestions(chief).map(({ kind }) => kind);

describe("a check that cannot reach its server", () => {
  async function checking(fault) {
    const w = world({ dispatch: { window: "always" } });
    const server = await gitServer(w);
    withRemote(w, w.repo("vendor"));
    w.configure({ projects: { vendor: { ignore: true } } });
    w.project("shop", { check: `git ls-remote ${server.url}/remote.git`, network: [new URL(server.url).host] });
    const night = clocked(w, START);
    const down = () => Object.assign(server, { fault: () => fault });
    return { w, server, night, down, builds: () => w.calls("builder").length };
  }

  test.each([
    ["drop", false],
    [503, true],
  ])("(%s) is a wait that costs no round and rings nothing", async (fault, passedBefore) => {
    const { w, server, night, down, builds } = await checking(fault);
    if (passedBefore) await w.approved("shop", { first: {} });
    await night.tick();
    const before = builds();
    down();
    await w.approved("shop", { a: {}, b: {} });
    await pass(night, 15 * MINUTE);
    expect([kinds(night.chief), builds() - before]).toEqual([[], 1]);
    expect(viewOrder(night.chief, "b").next).toContain("the check of shop cannot reach a server");
    server.fault = () => null;
    await pass(night, 5 * MINUTE);
    expect([new Set(Object.values(await w.states())), builds() - before]).toEqual([new Set(["done"]), 2]);
  });

  test("is one question about a red main once waiting has not helped, and goes on by itself", async () => {
    const { w, server, night, down } = await checking("drop");
    down();
    await w.approved("shop", { a: {} });
    await night.tick();
    for (let n = 0; n < 4; n++) await night.tick(night.chief.now() + 12 * MINUTE);
    expect(openQuestions(night.chief)).toMatchObject([{ id: 1, kind: "check-failed" }]);
    server.fault = () => null;
    await night.tick(night.chief.now() + HOUR);
    expect([kinds(night.chief), await w.states()]).toEqual([[], { "shop/a": "done" }]);
  });

  test.each([
    ["a passing test's name", "echo 'ok 1 - retries on ECONNREFUSED'; echo 'not ok 2 - adds'; exit 1"],
    ["a log beside a failed assertion", `echo connect ECONNREFUSED; node -e 'assert.equal(2, 3)'`],
  ])("is not what a red main is taken for that has the words in %s", async (_, check) => {
    const w = world({ dispatch: { window: "always" } });
    w.project("shop", { check });
    await w.approved("shop", { a: {} });
    const night = clocked(w, START);
    await night.tick();
    expect(kinds(night.chief)).toEqual(["check-failed"]);
  });

  test("goes back to the builder if only its change fails so", async () => {
    const w = world({ dispatch: { rounds: 2 } });
    w.project("shop", { check: "if [ -e a.txt ]; then echo connect ECONNREFUSED; exit 1; fi" });
    await w.approved("shop", { a: {} });
    await w.drain();
    expect([(await w.needs())[0].question, w.calls("builder").length]).toEqual([expect.stringContaining("2 times"), 2]);
  });
});

test("a machine that goes offline after the deploy waits, and neither rolls back nor deploys again", async () => {
  const { w, web } = await shop();
  await w.approved("shop", { a: {} });
  const night = clocked(w, START);
  const online = globalThis.fetch;
  const offline = new TypeError("fetch failed", { cause: Object.assign(new Error("down"), { code: "ENETUNREACH" }) });
  const spy = vi.spyOn(globalThis, "fetch");
  onTestFinished(() => spy.mockRestore());
  spy.mockImplementation((...args) => (web.log().length ? Promise.reject(offline) : online(...args)));
  await night.tick();
  await pass(night, 10 * MINUTE);
  expect([kinds(night.chief), await w.states()]).toEqual([[], { "shop/a": "waiting" }]);
  spy.mockRestore();
  await pass(night, 5 * MINUTE);
  expect(await w.show("shop/a")).toMatchObject({ state: "done", delivery: "verified" });
  expect([kinds(night.chief), web.log().length, web.log("rollback")]).toEqual([[], 1, []]);
});

test("ssh is told to give up on silence, with the owner's own options, and that is a wait", async () => {
  const { w, repo } = await shop(() => ({ push: true }));
  withRemote(w, repo);
  const [ssh, log] = [join(w.dir, "bin/ssh"), join(w.dir, "ssh.log")];
  w.write(w.dir, {
    "bin/ssh": `#!/bin/sh\necho "$@" > '${log}'\necho 'Timeout, server shop not responding.' >&2\nexit 255\n`,
  });
  chmodSync(ssh, 0o755);
  w.git(repo, "config", "core.sshCommand", `${ssh} -i key`);
  w.git(repo, "remote", "set-url", "origin", "git@shop.invalid:shop.git");
  await w.approved("shop", { a: {} });
  const night = clocked(w, START);
  await night.tick();
  expect(readFileSync(log, "utf8")).toMatch(/^-i key -o ConnectTimeout=60 -o ServerAliveInterval=20 /);
  expect([kinds(night.chief), viewOrder(night.chief, "a").next]).toEqual([[], expect.stringContaining("cannot reach")]);
});
