import { expect, test } from "vitest";
import { describeQuestions } from "@/lib/actions/questions";
import { loadWorld } from "@/lib/queue/world";
import { DAY } from "@/lib/text/duration";
import { readQueue } from "@/lib/views/queue";
import { readRun } from "@/lib/views/run";
import { answer, onlyQuestion, subjects, tree } from "./support/check";
import { clocked, world } from "./support/night";

const confirm = "yes";

test("orders with confirm wait side by side without a slot, and days later each lands, rebased, on one answer", async () => {
  const w = world({ dispatch: { concurrency: 1, window: "always" } });
  const repo = w.project("shop");
  await w.approved("shop", { a: { confirm }, b: { confirm, flow: "planned" }, c: {} });
  expect((await w.show("shop/a")).next).toMatch(/^Approved up to gate two, where it waits for you\./);
  const { chief, tick } = clocked(w, Date.now());
  expect(readQueue(chief).rows[0].runPreview).toContain("review → gate two → merge");
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "needs-you", "shop/b": "needs-you", "shop/c": "done" });
  expect(tree(w, repo)).not.toContain("a.txt");

  await tick(Date.now() + 9 * DAY);
  const gates = describeQuestions(chief, loadWorld(chief));
  expect(gates.map(({ kind }) => kind)).toEqual(["final-approval", "final-approval"]);
  expect(gates[0].options.filter((option) => option.recommended)).toEqual([]);
  const calls = w.calls().length;
  await w.chief("answer", gates[0].id, "approve");
  expect((await readRun(clocked(w, Date.now()).chief, gates[0].runs[0])).nextGate).toMatchObject({
    run: gates[1].runs[0],
  });
  await w.chief("answer", gates[1].id, "approve");
  await w.drain();
  expect([await w.needs(), w.calls().length]).toEqual([[], calls]);
  expect(subjects(w, repo).slice(0, 3)).toEqual(["B", "A", "C"]);
});

test("a rebase that changes the patch asks again", async () => {
  const w = world();
  const repo = w.project("shop", {}, { list: "1\n2\n3\n4\n" });
  w.script({ builder: ({ write }) => write("list", "one\n2\n3\n4\n") });
  await w.approved("shop", { a: { confirm } });
  await w.drain();
  w.commit(repo, { list: "1\n2\nthree\n4\n" }, "Mine");
  await answer(w, "final-approval", "approve");
  await onlyQuestion(w, "final-approval");
  expect(subjects(w, repo)[0]).toBe("Mine");
});

test("taking the field away voids the approval, and an unclear value cannot be approved", async () => {
  const w = world();
  w.project("shop");
  await w.approved("shop", { a: { confirm } });
  expect(await w.chief("set", "shop/a", "--field", "confirm=")).toContain("Edited since you approved it");
  await w.chief("set", "shop/a", "--field", "confirm=with Anna");
  expect((await w.run(["approve", "shop/a"])).stderr).toContain('"confirm: with Anna" is unclear');
  const { id } = await w.json("add", "Look first", "--project", "shop", "--confirm");
  expect(await w.show(id)).toMatchObject({ art: "dialog", fields: { confirm } });
});

test("a project's confirm stops what was approved under it, whatever the order or a later setting says", async () => {
  const w = world();
  w.project("shop", { confirm: true });
  await w.approved("shop", { a: { confirm: "no" } });
  w.configure({ projects: { shop: { confirm: false } } });
  await w.approved("shop", { b: {} });
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "needs-you", "shop/b": "done" });
});

test("and an order that was only waiting to land when it was set", async () => {
  const w = world();
  const repo = w.project("shop");
  w.write(repo, { "a.txt": "mine" });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect((await w.show("shop/a")).state).toBe("waiting");
  w.configure({ projects: { shop: { confirm: true } } });
  w.git(repo, "clean", "-qf");
  await w.drain();
  await onlyQuestion(w, "final-approval");
});
