import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MINUTE } from "@/lib/text/duration";
import { answer, onlyQuestion, subjects } from "./support/check";
import { clocked, world } from "./support/night";
import { withRemote } from "./support/remote";

const FIVE = { a: {}, b: {}, c: {}, d: {}, e: {} };
const states = async (w) => [...new Set(Object.values(await w.states()))];

async function redMain(orders = FIVE) {
  const w = world({ dispatch: { window: "always" } });
  const repo = w.project("shop", {}, { broken: "" });
  await w.approved("shop", orders);
  await w.drain();
  const mend = () => {
    w.git(repo, "rm", "-q", "broken");
    w.git(repo, "commit", "-qm", "Mend main");
  };
  return { w, repo, mend };
}

test("five orders cost one builder call and one question, and go on by themselves when main is green", async () => {
  const { w, repo, mend } = await redMain();
  await w.drain();
  expect(await onlyQuestion(w, "check-failed")).toMatchObject({
    id: 1,
    orders: expect.objectContaining({ length: 5 }),
  });
  expect(w.calls()).toHaveLength(1);

  w.commit(repo, { "other.txt": "" }, "Still red");
  const { tick } = clocked(w, Date.now());
  await tick();
  expect((await onlyQuestion(w, "check-failed")).question).toContain(w.git(repo, "rev-parse", "--short=7", "main"));
  mend();
  await tick();
  await tick();
  expect([await w.needs(), await states(w), w.calls("builder").length]).toEqual([[], ["done"], 5]);
});

test("saying that it is fixed when it is not builds nothing, and asks again", async () => {
  const { w, mend } = await redMain();
  await answer(w, "check-failed", "retry");
  expect(w.calls()).toHaveLength(1);
  mend();
  await answer(w, "check-failed", "retry");
  expect([await states(w), w.calls("builder").length]).toEqual([["done"], 5]);
});

test("a corrected check command lets the orders go on, and other projects never waited", async () => {
  const { w } = await redMain({ a: {}, b: {} });
  w.project("blog");
  await w.approved("blog", { a: {} });
  const { tick } = clocked(w, Date.now());
  await tick();
  expect((await w.states())["blog/a"]).toBe("done");
  w.configure({ projects: { shop: { check: "test -e missing" } } });
  await tick();
  expect((await onlyQuestion(w, "check-failed")).detail).toContain("$ test -e missing");
  w.configure({ projects: { shop: { check: "test -e broken" } } });
  await tick();
  await tick();
  expect([await w.needs(), await states(w)]).toEqual([[], ["done"]]);
});

test("a main that the owner breaks after a landing costs one more builder call", async () => {
  const w = world();
  const repo = w.project("shop");
  await w.approved("shop", { first: {} });
  await w.drain();
  w.commit(repo, { broken: "" }, "Break main");
  await w.approved("shop", FIVE);
  await w.drain();
  expect([(await onlyQuestion(w, "check-failed")).orders.length, w.calls("builder").length]).toEqual([5, 2]);
});

test("it is asked again when the order that was to mend it is dropped", async () => {
  const { w } = await redMain({ a: {}, b: {} });
  w.script({ "builder make-the-check-pass-on-main": ({ fs }) => fs.rmSync("broken") });
  await answer(w, "check-failed", "mend");
  await w.chief("drop", "shop/make-the-check-pass-on-main");
  await w.drain();
  expect((await onlyQuestion(w, "check-failed")).orders).toEqual(["shop/a", "shop/b"]);
});

test("a fix that reaches only the remote is seen", async () => {
  const w = world();
  const repo = w.project("shop", { check: "grep -q good state" }, { state: "bad" });
  const { pushFromElsewhere } = withRemote(w, repo);
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  await onlyQuestion(w, "check-failed");
  pushFromElsewhere({ state: "good" }, "Mend main");
  await w.drain();
  expect(subjects(w, repo)).toEqual(["B", "A", "Mend main", "Start"]);
});

test("a cause outside the repo is seen to go, without a check in every cycle", async () => {
  const w = world({ dispatch: { window: "always" } });
  const [down, log] = [join(w.dir, "down"), join(w.dir, "checks")];
  w.write(w.dir, { down: "" });
  w.project("shop", { check: `echo >> '${log}'; test ! -e '${down}'` });
  await w.approved("shop", { a: {}, b: {} });
  const { chief, tick } = clocked(w, Date.now());
  await tick();
  rmSync(down);
  await tick(chief.now() + 5 * MINUTE);
  expect(readFileSync(log, "utf8")).toBe("\n\n\n\n");
  await tick(chief.now() + 30 * MINUTE);
  expect([await w.needs(), await states(w)]).toEqual([[], ["done"]]);
});

test.each(["a", "c"])("the order %s, started by hand, gets its rounds to mend main", async (slug) => {
  const { w } = await redMain({ a: {}, b: {}, c: {} });
  w.script({ [`builder ${slug}`]: ({ fs, write, round }) => (round > 1 ? fs.rmSync("broken") : write("try.txt", "")) });
  await w.chief("run", `shop/${slug}`);
  expect([(await w.show(`shop/${slug}`)).state, await w.needs()]).toEqual(["done", []]);
  await w.drain();
  expect(await states(w)).toEqual(["done"]);
});

test("an order started by hand that does not mend it joins the question after its rounds", async () => {
  const { w } = await redMain({ a: {}, b: {} });
  await w.chief("run", "shop/b");
  await w.drain();
  expect([(await onlyQuestion(w, "check-failed")).orders, w.calls().length]).toEqual([["shop/a", "shop/b"], 4]);
});

test("an agent can be told to mend it, and the owner sees its change", async () => {
  const { w } = await redMain({ a: {}, b: {} });
  w.script({ "builder make-the-check-pass-on-main": ({ fs }) => fs.rmSync("broken") });
  await answer(w, "check-failed", "mend");
  expect(w.calls("builder")[1].prompt).toContain("$ test ! -e broken");
  await answer(w, "final-approval", "approve");
  expect([await w.needs(), await states(w)]).toEqual([[], ["done"]]);
});

test("an approved order that mends it lands without a question", async () => {
  const w = world();
  w.project("shop", {}, { broken: "" });
  w.script({ "builder a": ({ fs }) => fs.rmSync("broken") });
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  expect([await w.needs(), await states(w)]).toEqual([[], ["done"]]);
});

test("on a main that Chief landed, a failed round costs no check of main", async () => {
  const w = world();
  const log = join(w.dir, "checks");
  w.project("shop", { check: `echo $CHIEF_ORDER >> '${log}'; ! grep -qs bad b.txt` });
  w.script({ "builder b": ({ write, round }) => write("b.txt", round === 1 ? "bad" : "good") });
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  expect(readFileSync(log, "utf8")).toBe("shop/a\nshop/b\nshop/b\nshop/b\n");
});

test("a check whose script main lacks builds one order of five, and all go on once another has brought the script", async () => {
  const w = world();
  w.project("shop", { check: "./test.sh" });
  w.script({ "builder e": ({ fs }) => fs.writeFileSync("test.sh", "#!/bin/sh\n", { mode: 0o755 }) });
  await w.approved("shop", { a: {}, b: {}, c: {}, d: {}, e: {} });
  await w.drain();
  const question = await onlyQuestion(w, "crash");
  expect([question.orders.length, w.calls("builder").length]).toEqual([5, 1]);
  await w.chief("run", "shop/e");
  await w.chief("answer", (await w.needs()).find(({ kind }) => kind === "final-approval").id, "approve");
  await w.drain();
  expect([await w.needs(), Object.values(await w.states())]).toEqual([[], Array(5).fill("done")]);
});

test("a check that only one order's change makes crash holds up no other order", async () => {
  const w = world();
  w.project("shop", { check: "test ! -e a.txt || no-such-program" });
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "needs-you", "shop/b": "done" });
});
