import * as fc from "fast-check";
import { expect, test } from "vitest";
import { PRIOS } from "@/lib/types/orders";
import { rankOrders } from "./rank";

const ranked = (orders, after = {}) =>
  rankOrders(
    Object.entries(orders).map(([id, order], seq) => ({
      id,
      seq,
      prio: "medium",
      project: "shop",
      weight: "normal",
      position: null,
      due: null,
      createdAt: 0,
      ...order,
    })),
    new Map(Object.entries(after)),
    0,
  );

test("prio, then the manual order, then the due date, then what it unblocks, then age", () => {
  const orders = {
    low: { prio: "low", position: 0, due: "2020-01-01" },
    old: {},
    young: {},
    unblocks: {},
    later: { due: "2031-02-01" },
    sooner: { due: "2031-01-01" },
    placed: { position: 0 },
    high: { prio: "high" },
  };
  expect(ranked(orders, { low: ["unblocks"] }).map(({ id }) => id)).toEqual([
    "high",
    "placed",
    "sooner",
    "later",
    "unblocks",
    "old",
    "young",
    "low",
  ]);
});

test("a prerequisite is pulled up to what waits on it, and says why", () => {
  expect(ranked({ other: {}, base: { prio: "low" }, top: { prio: "high" } }, { top: ["base"] })).toMatchObject([
    { id: "base", why: "low · needed by top · unblocks 1" },
    { id: "top", why: "high" },
    { id: "other" },
  ]);
});

test("every order is ranked once, also in a cycle, and without one no prerequisite ranks below its dependent", async () => {
  const order = fc.record({ prio: fc.constantFrom(...PRIOS), after: fc.array(fc.nat(24), { maxLength: 3 }) });
  const property = fc.property(fc.array(order, { maxLength: 20 }), fc.boolean(), (orders, acyclic) => {
    const after = orders.map((each, index) =>
      each.after.filter((other) => !acyclic || other > index).map((other) => `o${other}`),
    );
    const byId = (values) => Object.fromEntries(values.map((value, index) => [`o${index}`, value]));
    const ids = ranked(byId(orders), byId(after)).map(({ id }) => id);
    expect(ids.toSorted()).toEqual(Object.keys(byId(orders)).sort());
    if (acyclic)
      for (const [id, before] of Object.entries(byId(after)))
        for (const other of before) expect(ids.indexOf(other)).toBeLessThan(ids.indexOf(id));
  });
  await fc.assert(property, { seed: 11 });
});

test("a chain of 5,000 prerequisites is ranked in its order", () => {
  const ids = Array.from({ length: 5000 }, (_, index) => `o${index}`);
  const after = Object.fromEntries(ids.slice(0, -1).map((id, index) => [id, [ids[index + 1]]]));
  expect(ranked(Object.fromEntries(ids.map((id) => [id, {}])), after).map(({ id }) => id)).toEqual(ids.toReversed());
});
