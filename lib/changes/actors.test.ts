import { expect, test } from "vitest";
import { clocked, site, world } from "@/e2e/support/night";
import { getOrder } from "@/lib/orders/find";
import { moveDeploy } from "@/lib/release/deploys";
import { getRun, moveRun } from "@/lib/runs/store";
import { changeOrder, inBatch } from "./change";
import { editOrders } from "./edit";
import { triage } from "./triage";

const eventsOf = (chief) => chief.sqlite.prepare("select actor || ' ' || type from events order by id").pluck().all();

async function shipped() {
  const w = world();
  const repo = (await site(w)).project("shop");
  await w.approved("shop", { a: {} });
  await w.drain();
  return { w, repo, ...clocked(w, Date.now()) };
}

test("each change of a night says who made it, deploys and rulings too", async () => {
  const { w, chief } = await shipped();
  await w.orders("shop", { b: {} });
  triage({ ...chief, actor: "dashboard" }, [{ id: "shop/b" }], { verdict: "hold" });
  await w.chief("add", "From a shell", "--project", "shop");
  const night =
    "run-started run-working commits-ruled landed run-waiting release-working deploy deploy-ran deploy-accepted run-ready release-done run-working run-done done";
  expect(eventsOf(chief)).toEqual([
    ...["cli created", "cli approved", ...night.split(" ").map((type) => `dispatcher ${type}`)],
    ...["cli created", "dashboard held", "mailbox created"],
  ]);
});

test.each(["mcp", "mail", "mailbox", "dispatcher"])("%s can neither approve nor label", async (actor) => {
  const w = world();
  w.project("shop");
  await w.orders("shop", { a: {}, b: { art: "dialog" } });
  const chief = { ...clocked(w, Date.now()).chief, actor };
  expect(() => triage(chief, [{ id: "shop/a" }], { verdict: "approve" })).toThrow("Only the owner");
  expect(() => editOrders(chief, [{ id: "shop/b" }], { art: "autonomous" })).toThrow("Only the owner");
});

test("a change from a state that has passed is refused, and leaves no event", async () => {
  const { w, chief } = await shipped();
  await w.orders("shop", { b: {} });
  const seen = getOrder(chief, "shop/b");
  await w.chief("set", "shop/b", "--prio", "high");
  const before = eventsOf(chief);
  for (const change of [
    () => moveRun(chief, "dispatcher", getRun(chief, 1), { from: ["working"], to: "ready" }),
    () => moveDeploy(chief, 1, { from: ["running"], to: "failed" }),
    () => inBatch(chief, "cli", (act) => changeOrder(chief, act, seen, "edited", { prio: "low" })),
  ])
    expect(change).toThrow(expect.objectContaining({ code: "stale" }));
  expect([eventsOf(chief), getRun(chief, 1).status, getOrder(chief, "shop/b").prio]).toEqual([before, "done", "high"]);
});

test("a landed commit that the owner rewrites is a line of the journal", async () => {
  const { w, repo } = await shipped();
  w.git(repo, "commit", "--amend", "-qm", "In my own words");
  await w.drain();
  const { state, commit, evidence } = await w.show("shop/a");
  expect([state, commit]).toEqual(["done", w.git(repo, "rev-parse", "main")]);
  expect(evidence).toMatchObject({ stage: "accept", landed: commit });
  expect(evidence.stages.at(-1)).toMatchObject({ stage: "land", result: "amended", commit });
});
