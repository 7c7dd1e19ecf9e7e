import { expect, test } from "vitest";
import { clocked, world } from "@/e2e/support/night";
import { reorderOrder } from "@/lib/actions/reorder";
import { listQueue, viewOrder } from "@/lib/queue/list";
import { editOrders } from "./edit";
import { triage } from "./triage";
import { undoBatch } from "./undo";

async function queue() {
  const w = world();
  w.project("shop");
  await w.orders("shop", { a: {}, b: {}, c: {} });
  const { chief, setTime } = clocked(w, "2030-03-04T12:00");
  return { w, chief, setTime, a: [{ id: "shop/a" }], state: () => viewOrder(chief, "shop/a").state };
}

test("undoing an edit brings back the text with its approval, and undoing that redoes it", async () => {
  const { chief, a, state } = await queue();
  triage(chief, a, { verdict: "approve" });
  const undone = undoBatch(chief, editOrders(chief, a, { body: "Other" }));
  expect(viewOrder(chief, "a")).toMatchObject({ body: "Do a.", state: "approved" });
  undoBatch(chief, undone);
  expect(state()).toBe("open");
});

test("no undo leaves an approval on text that it was not given for", async () => {
  const { chief, a, state } = await queue();
  triage(chief, a, { verdict: "approve" });
  const held = triage(chief, a, { verdict: "hold" });
  const edited = editOrders(chief, a, { body: "Other" });
  expect(() => undoBatch(chief, held)).toThrow("has changed since, so nothing was undone");
  triage(chief, a, { verdict: "approve" });
  undoBatch(chief, edited);
  expect(state()).toBe("open");
});

test("a change made for a version that is no longer the order is refused, for all orders of the sweep", async () => {
  const { w, chief } = await queue();
  const seen = listQueue(chief).map(({ id, fingerprint }) => ({ id, seen: fingerprint }));
  editOrders(chief, [{ id: "c" }], { title: "Other" });
  expect(() => triage(chief, seen, { verdict: "approve" })).toThrow("shop/c has changed");
  w.configure({ projects: { shop: { push: true } } });
  expect(() => triage(chief, seen.slice(0, 1), { verdict: "approve" })).toThrow("shop/a has changed");
  expect(listQueue(chief).map((order) => order.state)).toEqual(["open", "open", "open"]);
});

test("a hold until a date ends by itself, and the order is not approved then", async () => {
  const { chief, a, state, setTime } = await queue();
  triage(chief, a, { verdict: "approve" });
  triage(chief, a, { verdict: "hold", until: new Date("2030-03-06T00:00").getTime() });
  expect(state()).toBe("held");
  setTime("2030-03-06T00:00");
  expect(state()).toBe("open");
});

test("an order moves within its prio, and moves back", async () => {
  const { chief } = await queue();
  const order = () =>
    listQueue(chief)
      .map(({ title }) => title)
      .join("");
  reorderOrder(chief, "shop/c", "before", "shop/a");
  const second = reorderOrder(chief, "shop/a", "after", "shop/b");
  expect(order()).toBe("CBA");
  undoBatch(chief, second);
  expect(order()).toBe("CAB");
  editOrders(chief, [{ id: "b" }], { prio: "low" });
  expect(() => reorderOrder(chief, "shop/b", "before", "shop/a")).toThrow("the same prio");
});
