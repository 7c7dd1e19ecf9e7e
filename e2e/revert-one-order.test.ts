import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { answer, onlyQuestion, tree } from "./support/check";
import { world } from "./support/night";
import { withRemote } from "./support/remote";
import { healthOnly, OBJECT, shop } from "./support/shop";
import { LINES, squash, twoOrders } from "./support/two-orders";

describe("a revert takes back one order", () => {
  test.each([
    ["in their own words", () => "All of it"],
    ["with the orders' messages", (w, repo) => w.git(repo, "log", "-3", "--format=%B")],
  ])("out of a squash %s", async (_, messageOf) => {
    const { w, web, repo, main } = await twoOrders();
    w.commit(repo, { "mine.txt": "x" });
    squash(w, repo, 3, messageOf(w, repo));
    await w.drain();
    expect([await w.needs(), await w.states()]).toEqual([[], { "shop/a": "done", "shop/b": "done" }]);
    await w.chief("revert", "shop/a");
    expect([tree(w, repo), readFileSync(join(repo, "list.txt"), "utf8")]).toEqual([
      ["b.txt", "list.txt", "mine.txt"],
      LINES.replace("line 3", "b"),
    ]);
    expect([await w.states(), await web.served("shop/version")]).toEqual([
      { "shop/a": "dropped", "shop/b": "done", "shop/revert-a": "done" },
      main(),
    ]);
  });

  test("with all its commits, after a rebase", async () => {
    const w = world();
    const repo = w.project("shop");
    w.script({ reviewer: OBJECT });
    await w.approved("shop", { a: {} });
    await w.drain();
    w.git(repo, "checkout", "-q", "chief/a");
    w.commit(repo, { "second.txt": "x" });
    w.git(repo, "checkout", "-q", "main");
    w.script();
    await answer(w, "objection", "approve");
    w.git(repo, "checkout", "-qb", "side", "main~2");
    w.commit(repo, { "mine.txt": "x" });
    w.git(repo, "rebase", "-q", "side", "main");
    await w.drain();
    await w.chief("revert", "shop/a");
    expect(tree(w, repo)).toEqual(["README.md", "mine.txt"]);
  });

  test("or nothing, where git has collected its commits since a squash", async () => {
    const { w, repo, main } = await twoOrders();
    squash(w, repo, 2);
    await w.drain();
    w.git(repo, "reflog", "expire", "--expire=now", "--all");
    w.git(repo, "update-ref", "-d", "ORIG_HEAD");
    w.git(repo, "gc", "-q", "--prune=now");
    const before = main();
    expect([(await w.run(["revert", "shop/a"])).stderr, main()]).toEqual([
      expect.stringContaining("Revert it by hand"),
      before,
    ]);
  });

  test.each([
    ["a probe names it", () => ({})],
    ["no probe can tell", healthOnly],
  ])("and ships where the owner has deployed an order with `deploy: no` and %s", async (_, settings) => {
    const { w, web, main, serve, night } = await shop(settings);
    await night({ a: { deploy: "no" } });
    serve(main());
    await w.chief("revert", "shop/a");
    if (settings === healthOnly) await answer(w, "deploy-unknown", "unknown");
    expect([web.log(), await w.states()]).toEqual([[main()], { "shop/a": "dropped", "shop/revert-a": "done" }]);
  });

  test("and ships nothing where Chief can see that the order never went out", async () => {
    const { w, web, repo, night } = await shop(() => ({ push: true }));
    withRemote(w, repo);
    await night({ a: { deploy: "no" } });
    await w.chief("revert", "shop/a");
    expect([web.log(), (await w.show("shop/revert-a")).delivery]).toEqual([[], "ships-later"]);
  });
});

describe("a revert that is reverted", () => {
  test.each([
    ["by Chief", async (w) => [await w.chief("revert", "shop/a"), await w.chief("revert", "shop/revert-a")]],
    [
      "by hand",
      async (w, repo) => [
        w.git(repo, "revert", "--no-edit", "HEAD"),
        await w.drain(),
        w.git(repo, "revert", "--no-edit", "HEAD"),
      ],
    ],
    [
      "by Chief, and then by hand",
      async (w, repo) => [await w.chief("revert", "shop/a"), w.git(repo, "revert", "--no-edit", "HEAD")],
    ],
  ])("%s makes the order done again", async (_, twice) => {
    const w = world();
    const repo = w.project("shop");
    await w.approved("shop", { a: {} });
    await w.drain();
    await twice(w, repo);
    await w.drain();
    expect((await w.show("shop/a")).state).toBe("done");
    await w.chief("revert", "shop/a");
    expect([tree(w, repo), (await w.show("shop/a")).state]).toEqual([["README.md"], "dropped"]);
  });
});

test("a revert that a merge undoes before it is released leaves the order done", async () => {
  const { w, repo, night } = await shop();
  await night({ a: {} });
  w.git(repo, "branch", "side");
  w.git(repo, "commit", "-q", "--amend", "-m", "In my words");
  await w.drain();
  w.script({ "release-reviewer": OBJECT });
  w.commit(repo, { "mine.txt": "x" });
  await w.run(["revert", "shop/a"]);
  expect(tree(w, repo)).not.toContain("a.txt");
  w.git(repo, "merge", "-q", "--no-edit", "side");
  w.script({});
  await night({ b: {} });
  expect(tree(w, repo)).toContain("a.txt");
  expect(await w.states()).toEqual({ "shop/a": "done", "shop/revert-a": "dropped", "shop/b": "done" });
});

test("a revert of which main has lost a part asks, and its order does not read as reverted", async () => {
  const { w, repo } = await twoOrders();
  w.script({ "release-reviewer": OBJECT });
  w.commit(repo, { "mine.txt": "x" });
  await w.run(["revert", "shop/a"]);
  w.commit(repo, { "a.txt": "a" });
  w.script({});
  await answer(w, "objection", "approve");
  expect((await onlyQuestion(w, "conflict")).question).toContain("cannot find work that had landed");
  expect((await w.show("shop/a")).next).not.toContain("Reverted");
  await answer(w, "conflict", "in-main");
  expect((await w.show("shop/a")).next).toBe("Reverted by shop/revert-a.");
});
