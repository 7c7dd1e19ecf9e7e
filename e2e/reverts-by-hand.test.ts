import { describe, expect, test } from "vitest";
import { answer } from "./support/check";
import { world } from "./support/night";
import { healthOnly, shop } from "./support/shop";
import { twoOrders } from "./support/two-orders";

describe("an order that the owner reverts", () => {
  test.each([
    ["with git", (w, repo) => w.git(repo, "revert", "--no-edit", "HEAD")],
    ["by deleting its file", (w, repo) => [w.git(repo, "rm", "-q", "a.txt"), w.git(repo, "commit", "-qm", "No")]],
  ])("%s before it ships is not done, and releases nothing", async (_, revert) => {
    const { w, web, repo, night } = await shop(healthOnly);
    await night({ a: {}, b: { after: "a" } });
    revert(w, repo);
    await answer(w, "deploy-unknown", "approve");
    expect([await w.states(), web.log(), await w.needs()]).toEqual([
      { "shop/a": "dropped", "shop/b": "approved" },
      [],
      [],
    ]);
    expect((await w.show("shop/a")).next).toMatch(/^Reverted by you in \w{7}\.$/);
  });

  test("after it was live says so too, and one whose work a later order removes stays done", async () => {
    const { w, repo, night } = await twoOrders();
    w.git(repo, "revert", "--no-edit", "HEAD");
    w.script({ builder: ({ sh }) => void sh("git checkout HEAD~3 -- list.txt && rm a.txt") });
    await night({ c: {} });
    await w.drain();
    expect(await w.states()).toEqual({ "shop/a": "done", "shop/b": "dropped", "shop/c": "done" });
  });
});

test.each([
  ["with a line in the changelog", "Tidy", { "CHANGELOG.md": "- a is gone\n" }, ["a"]],
  ["with another order", "Tidy", {}, ["a", "b"]],
  ["with other work, and says so", "Back out a", { "mine.txt": "new" }, ["a"]],
])("a commit that takes an order out %s is its revert", async (_, message, files, slugs) => {
  const { w, repo, night } = await shop();
  await night({ a: {}, b: {}, c: {} });
  w.git(repo, "rm", "-q", ...slugs.map((slug) => `${slug}.txt`));
  w.commit(repo, files, message);
  await w.drain();
  const reverted = Object.entries(await w.states()).flatMap(([id, state]) => (state === "dropped" ? id : []));
  expect(reverted.sort()).toEqual(slugs.map((slug) => `shop/${slug}`));
});

describe("an order of one line, whose file the owner removes in a commit of its own", () => {
  const LINE = "const grossPrice = (netAmount: number) => netAmount * 1.19;\n";

  test.each([
    ["after a port under its name", { "tax.py": "def gross(net): return net * 1.19\n" }, "before", "done"],
    ["after a port under another name", { "money.ts": LINE }, "before", "done"],
    ["before a port", { "tax.ts": LINE }, "after", "done"],
    ["after other work", { "mine.ts": "const other = 1;\n" }, "before", "dropped"],
    ["after a note about it", { "docs/tax.md": LINE }, "before", "dropped"],
  ])("%s", async (_, files, when, state) => {
    const w = world();
    const repo = w.project("shop");
    w.script({ builder: ({ write }) => write("tax.js", "const grossPrice = (netAmount) => netAmount * 1.19;\n") });
    await w.approved("shop", { a: {} });
    await w.drain();
    if (when === "before") w.commit(repo, files, "Move on");
    w.git(repo, "rm", "-q", "tax.js");
    w.git(repo, "commit", "-qm", "Tidy");
    await w.drain();
    if (when === "after") w.commit(repo, files, "Move on");
    await w.drain();
    expect(await w.states()).toEqual({ "shop/a": state });
  });
});

describe("an order that the owner has reverted and shipped", () => {
  const CODE = "first line\nsecond line\nthird line\n";

  async function broughtBack(files) {
    const made = await shop();
    const { w, repo, night, serve, main } = made;
    w.script({ builder: ({ write, vars }) => write("code.txt", vars.CODE) ?? write("doc.md", "About it") }, { CODE });
    await night({ a: {} });
    w.git(repo, "revert", "--no-edit", "HEAD");
    serve(main());
    await w.drain();
    w.commit(repo, files, "Once more");
    const reads = async () => {
      await w.drain();
      const { state, delivery } = await w.show("shop/a");
      return `${state} ${delivery}`;
    };
    return { ...made, reads };
  }

  test("is done again when they bring it back with a fix, and live once that has shipped", async () => {
    const { reads, serve, main } = await broughtBack({
      "code.txt": CODE.replace("second", "2nd"),
      "doc.md": "About it",
    });
    expect([await reads(), await reads()]).toEqual(["done not-live", "done not-live"]);
    serve(main());
    expect(await reads()).toBe("done verified");
  });

  test.each([
    ["one of its files", { "code.txt": CODE }],
    ["other work in its files", { "code.txt": "something else\n", "doc.md": "About that" }],
  ])("stays reverted when main gets %s", async (_, files) => {
    expect(await (await broughtBack(files)).reads()).toBe("dropped not-live");
  });
});

describe("an order that many others have followed", () => {
  const LATER = Object.fromEntries(Array.from({ length: 11 }, (_, n) => [`later-${n}`, {}]));

  test("is reverted by a commit that only takes it out, and done again once that is undone", async () => {
    const w = world();
    const repo = w.project("shop");
    for (const orders of [{ a: {}, b: {} }, LATER]) {
      await w.approved("shop", orders);
      await w.drain();
    }
    w.git(repo, "rm", "-q", "a.txt");
    w.git(repo, "commit", "-qm", "No");
    w.commit(repo, { "b.txt": "improved" });
    await w.drain();
    expect((await w.show("shop/a")).next).toMatch(/^Reverted by you in \w{7}\.$/);
    expect((await w.show("shop/b")).state).toBe("done");

    const all = Object.keys(LATER).map((slug) => `${slug}.txt`);
    for (const file of all) [w.git(repo, "rm", "-q", file), w.git(repo, "commit", "-qm", "No")];
    await w.drain();
    expect(Object.values(await w.states()).filter((state) => state === "dropped")).toHaveLength(12);
    w.git(repo, "checkout", `HEAD~${all.length + 2}`, "--", "a.txt", ...all);
    w.git(repo, "commit", "-qm", "After all");
    await w.drain();
    expect(new Set(Object.values(await w.states()))).toEqual(new Set(["done"]));
  });

  test("is not live while a hotfix has taken it out", async () => {
    const { w, repo, serve, night } = await shop(() => ({ watch: "0s" }));
    await night({ a: {} });
    await night(LATER);
    w.git(repo, "switch", "-qc", "hotfix");
    w.git(repo, "rm", "-q", "a.txt");
    serve(w.commit(repo, { "fix.txt": "x" }, "Hotfix"));
    w.git(repo, "switch", "-q", "main");
    await w.drain();
    const deliveries = await Promise.all(["a", "later-0"].map(async (slug) => (await w.show(`shop/${slug}`)).delivery));
    expect(deliveries).toEqual(["not-live", "verified"]);
  });
});

test("a live order that the owner reverts on main says that it is still live, and `chief revert` releases that", async () => {
  const { w, web, repo, main, night } = await shop();
  await night({ a: {} });
  w.git(repo, "revert", "--no-commit", "HEAD");
  w.git(repo, "commit", "-qm", "Back out");
  const own = main();
  await w.drain();
  expect((await w.show("shop/a")).next).toMatch(/^Reverted by you in \w{7}, and still live/);
  await w.chief("revert", "shop/a");
  expect([await web.served("shop/version"), main(), (await w.show("shop/a")).next]).toEqual([
    own,
    own,
    "Reverted by shop/revert-a.",
  ]);
});
