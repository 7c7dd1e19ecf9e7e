import { expect, test } from "vitest";
import { MINUTE } from "@/lib/text/duration";
import { answer, onlyQuestion } from "./support/check";
import { clocked, world } from "./support/night";
import { withRemote } from "./support/remote";
import { shop } from "./support/shop";
import { squash } from "./support/two-orders";

const CODE = `export function grossPrice(net, country) {
  if (net < 0) throw new Error("negative price");
  return net * RATES[country];
}
`;
const PORT = "def gross_price(net, country):\n    return net * VAT[country]\n";
const TEST = 'import { grossPrice } from "../src/tax.js";\nexpect(grossPrice(100, "DE")).toBe(119);\n';
const APP = 'import http from "http";\nstart();\n';
const WIRED =
  'import http from "http";\nimport { grossPrice } from "./tax.js";\nroute("/price", grossPrice);\nstart();\n';
const OUT = { "src/tax.js": null, "test/tax.test.js": null, "src/app.js": APP };
const FILES = { "src/tax.js": CODE, "test/tax.test.js": TEST, "src/app.js": WIRED };
const formatted = (text) => text.replaceAll('"', "'").replaceAll(";", "");

test.each([
  ["a revert that leaves the test", "dropped", { 'Revert "A"': { "src/tax.js": null, "src/app.js": APP } }],
  [
    "a revert after a formatter",
    "dropped",
    {
      Format: { "src/tax.js": formatted(CODE), "src/app.js": formatted(WIRED) },
      "Revert tax": { ...OUT, "src/app.js": formatted(APP) },
    },
  ],
  ["a revert of something else", "done", { Mine: { "mine.js": "x" }, 'Revert "Mine"': { "mine.js": null } }],
  ["a removal with a new version", "dropped", { "Remove tax": { ...OUT, "package.json": '{"version":"2"}' } }],
  ["a removal after a namesake", "dropped", { Styles: { "src/tax.css": ".tax {}" }, "Remove tax": OUT }],
  ["a removal before a namesake", "dropped", { "Remove tax": OUT, Ids: { "scripts/tax.py": "print('export')" } }],
  ["a removal amid other work", "needs-you", { Tidy: { ...OUT, "src/cart.js": "cart()" } }],
  ["that, then a port", "done", { Tidy: { ...OUT, "src/cart.js": "cart()" }, Python: { "shop/pricing.py": PORT } }],
  ["that, then its return", "done", { Tidy: { ...OUT, "src/cart.js": "cart()" }, Oops: FILES }],
  ["a port, then the removal", "done", { Python: { "shop/pricing.py": PORT }, "Remove the old one": OUT }],
  ["the removal, then a port", "done", { "Remove the old one": OUT, Python: { "shop/pricing.py": PORT } }],
  ["a port that only its message tells", "done", { "Port tax.js": { "pricing.go": "package x" }, Tidy: OUT }],
  [
    "a revert, then the same under another name",
    "done",
    {
      "Revert tax": OUT,
      Again: { "src/vat.js": CODE, "test/vat.test.js": TEST, "src/app.js": WIRED.replace("tax", "vat") },
    },
  ],
])("after %s, the order is %s", async (_, state, commits) => {
  const w = world();
  const repo = w.project("shop", {}, { "src/app.js": APP, "package.json": '{"version":"1"}' });
  w.script(
    { builder: ({ write, vars }) => Object.entries(vars.files).forEach((file) => void write(...file)) },
    { files: FILES },
  );
  await w.approved("shop", { a: {} });
  await w.drain();
  for (const [message, changes] of Object.entries(commits)) {
    for (const [path, text] of Object.entries(changes))
      text === null ? w.git(repo, "rm", "-q", path) : w.write(repo, { [path]: text });
    w.git(repo, "add", "-A");
    w.git(repo, "commit", "-qm", message);
    await w.drain();
  }
  expect(await w.states()).toEqual({ "shop/a": state });
});

/** Two live orders, which the owner then removes in one commit with work of their own. */
async function removedAmidOtherWork() {
  const made = await shop();
  const { w, repo } = made;
  await made.night({ a: {}, b: {} });
  w.git(repo, "rm", "-q", "a.txt", "b.txt");
  w.commit(repo, { "mine.js": "x" }, "Tidy up");
  await made.night({ c: { after: "a" } });
  expect((await onlyQuestion(w, "conflict")).orders.toSorted()).toEqual(["shop/a", "shop/b"]);
  expect(await w.states()).toEqual({ "shop/a": "needs-you", "shop/b": "needs-you", "shop/c": "approved" });
  return made;
}

test("work that has gone amid other changes is one question, and on the owner's word what comes after it starts", async () => {
  const { w } = await removedAmidOtherWork();
  const { options } = await answer(w, "conflict", "in-main");
  expect(options.find(({ key }) => key === "in-main").releases).toEqual([]);
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "done", "shop/b": "done", "shop/c": "done" });
  expect(await w.needs()).toEqual([]);
});

test("if the owner says that they took it out, it reads as reverted and still live, until that is released", async () => {
  const { w, web, main } = await removedAmidOtherWork();
  await answer(w, "conflict", "drop");
  expect((await w.show("shop/a")).next).toMatch(/^Reverted by you in \w+, and still live/);
  await w.run(["revert", "shop/a"]);
  await w.drain();
  expect(await web.served("shop/version")).toBe(main());
  for (const id of ["shop/a", "shop/b"]) expect((await w.show(id)).next).toMatch(/^Reverted by [^,]+\.$/);
  expect((await w.states())["shop/c"]).not.toBe("done");
});

test.each(["now", "after a hold"])(
  "a plain drop %s says the same, and never that the work is on main",
  async (when) => {
    const { w, web, main } = await removedAmidOtherWork();
    const next = async () => (await w.show("shop/a")).next;
    const gone = `Merged, and live, but not found on main since ${main().slice(0, 7)}.`;
    expect(await next()).toContain(`${gone} Needs your answer`);
    if (when !== "now") {
      await w.chief("hold", "shop/a");
      expect(await next()).toContain(`${gone} Held.`);
    }
    await w.chief("drop", "shop/a");
    await w.drain();
    expect(await next()).toBe(`Dropped. ${gone}`);
    await clocked(w, Date.now() + 2 * MINUTE).tick();
    expect(await next()).toMatch(/^Reverted by you in \w+, and still live/);
    await w.run(["revert", "shop/a"]);
    await w.drain();
    expect([await web.served("shop/version"), await next()]).toEqual([
      main(),
      expect.stringMatching(/^Reverted by [^,]+$/),
    ]);
  },
);

test("a held order says whether its work is gone or live, as the owner deploys and puts it back", async () => {
  const { w, repo, night } = await removedAmidOtherWork();
  await w.chief("hold", "shop/a");
  await night({ d: {} });
  expect((await w.show("shop/a")).next).toMatch(/^Merged, but not found on main since \w+\. Held/);
  w.commit(repo, { "a.txt": w.git(repo, "show", "main~2:a.txt").concat("\n") }, "Oops");
  await w.drain();
  expect((await w.show("shop/a")).next).toMatch(/^Merged, not live yet\. Held/);
});

test.each([false, true])("a revert on the remote counts before it is pulled (unpushed work: %s)", async (diverged) => {
  const { w, repo, night } = await shop(() => ({ push: true }));
  const { clone } = withRemote(w, repo);
  await night({ a: {} });
  if (diverged) w.commit(repo, { "mine.txt": "x" });
  const before = w.git(repo, "rev-parse", "main");
  w.git(clone, "pull", "-q");
  for (const [at, state] of ["dropped", "done"].entries()) {
    w.git(clone, "revert", "--no-edit", "HEAD");
    w.git(clone, "push", "-q");
    await w.drain();
    expect(await w.needs()).toEqual([]);
    expect(await w.states()).toEqual({ "shop/a": state });
    expect(w.git(repo, "rev-parse", `main~${diverged ? at : 0}`)).toBe(before);
    if (diverged) w.commit(repo, { "mine.txt": String(at) });
    await w.drain();
    expect(await w.states()).toEqual({ "shop/a": state });
  }
});

test("work that a release went without is deployed again when it is put back, and a drop says that it is out", async () => {
  const { w, web, repo, night, main } = await removedAmidOtherWork();
  await night({ d: {} });
  w.commit(repo, { "a.txt": w.git(repo, "show", "main~2:a.txt").concat("\n") }, "Oops");
  await w.drain();
  expect([(await w.states())["shop/a"], await web.served("shop/version")]).toEqual(["done", main()]);
  await answer(w, "conflict", "drop");
  expect((await w.show("shop/b")).next).toMatch(/^Reverted by you in \w+\.$/);
  w.git(repo, "checkout", "HEAD^{/Tidy up}^", "--", "b.txt");
  w.commit(repo, { "more.js": "y" }, "Oops again");
  await w.drain();
  expect((await w.show("shop/b")).next).toMatch(/^Done as \w+: .*no longer live/);
});

test("the question outlasts a void approval, and goes when the commit is taken off main", async () => {
  const w = world();
  const repo = w.project("shop");
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  const tidy = () => {
    w.git(repo, "rm", "-q", "a.txt");
    w.commit(repo, { "mine.js": "x" }, "Tidy up");
    return w.drain();
  };
  await tidy();
  w.git(repo, "reset", "-q", "--hard", "HEAD~");
  await w.drain();
  expect([await w.states(), await w.needs()]).toEqual([{ "shop/a": "done", "shop/b": "done" }, []]);
  w.configure({ projects: { shop: { deploy: "true" } } });
  await tidy();
  await w.drain();
  expect((await onlyQuestion(w, "conflict")).orders).toEqual(["shop/a"]);
});

test("a file that shares one word with a reverted order's does not bring that back", async () => {
  const w = world();
  const repo = w.project("shop");
  w.script({ builder: ({ write }) => write("a.txt", "summer banner\n") });
  await w.approved("shop", { a: {} });
  await w.drain();
  w.git(repo, "revert", "--no-edit", "HEAD");
  await w.drain();
  w.commit(repo, { "hours.txt": "summer hours\n" });
  squash(w, repo, 2);
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "dropped" });
});

test.each([1, 2])("work that a later order has replaced stays done when %s commits are squashed", async (count) => {
  const w = world();
  const repo = w.project("shop");
  w.script({ "builder b": ({ sh }) => void sh("mv a.txt b.js && echo hero > b.js") });
  await w.approved("shop", { a: {}, b: { after: "a" } });
  await w.drain();
  squash(w, repo, count);
  await w.drain();
  expect([await w.states(), await w.needs()]).toEqual([{ "shop/a": "done", "shop/b": "done" }, []]);
});

test("a removal on the remote is not settled by looking again, and the owner's word holds before and after a pull", async () => {
  const { w, repo, night } = await shop(() => ({ push: true }));
  const { clone, pushFromElsewhere } = withRemote(w, repo);
  await night({ a: {} });
  w.git(clone, "pull", "-q");
  w.git(clone, "rm", "-q", "a.txt");
  pushFromElsewhere({ "mine.js": "x" }, "Tidy up");
  await w.drain();
  await answer(w, "conflict", "retry");
  await answer(w, "conflict", "in-main");
  await night({ b: { after: "a" } });
  expect([await w.states(), await w.needs()]).toEqual([{ "shop/a": "done", "shop/b": "done" }, []]);
});

test.each(["hold", "drop"])("a removal after a %s is noticed, and nobody is asked", async (verdict) => {
  const { w, repo, night, main } = await shop(() => ({ accept: [] }));
  await night({ a: {} });
  await w.chief(verdict, "shop/a");
  w.git(repo, "rm", "-q", "a.txt");
  w.commit(repo, { "mine.js": "x" }, "Tidy up");
  await w.drain();
  expect((await w.show("shop/a")).next).toContain(`Merged, but not found on main since ${main().slice(0, 7)}.`);
  expect(await w.needs()).toEqual([]);
});

test.each([false, true])(
  "Deploy again ships the removal of what broke the deploy (amid other work: %s)",
  async (amid) => {
    const { w, web, repo, night, main } = await shop((web) => ({ deploy: `test ! -e b.txt && ${web.publish}` }));
    await night({ b: {} });
    w.git(repo, "rm", "-q", "b.txt");
    w.commit(repo, amid ? { "mine.js": "x" } : {}, amid ? "Tidy up" : "Revert b");
    await w.drain();
    const { id } = (await w.needs()).find(({ kind }) => kind === "deploy-failed");
    if (amid) {
      expect((await w.run(["answer", String(id), "retry"])).stderr).toContain("Answer the question about that first");
      await w.chief("answer", String((await w.needs()).find(({ kind }) => kind === "conflict").id), "drop");
    }
    await w.chief("answer", String(id), "retry");
    await w.drain();
    expect([await web.served("shop/version"), await w.needs()]).toEqual([main(), []]);
    expect((await w.show("shop/b")).next).toMatch(/^Reverted by/);
  },
);

test.each(["before", "after"])(
  "work that is put back %s Chief releases the owner's revert is not reverted",
  async (when) => {
    const { w, repo, night } = await shop();
    await night({ a: {} });
    const revert = () => w.git(repo, "revert", "--no-edit", "HEAD");
    revert();
    await w.drain();
    if (when === "before") w.configure({ projects: { shop: { deploy: "false" } } });
    await w.run(["revert", "shop/a"]);
    await w.drain();
    revert();
    await w.drain();
    await w.drain();
    expect(await w.states()).toEqual({ "shop/a": "done", "shop/revert-a": "dropped" });
    expect((await w.show("shop/a")).next).toMatch(
      when === "before" ? /live and verified/ : /no longer live|not deployed/,
    );
  },
);
