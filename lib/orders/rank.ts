import { DAY } from "@/lib/text";
import { PRIOS, type Prio, WEIGHTS, type Weight } from "@/lib/types";
import { type Graph, invertGraph, reachableFrom } from "./prerequisites";

export interface Rankable {
  id: string;
  seq: number;
  prio: Prio;
  project: string;
  weight: Weight;
  position: number | null;
  due: string | null;
  createdAt: number;
}

export interface Rank {
  id: string;
  unblocks: number;
  why: string;
}

const MAX_COUNTED = 99;

/**
 * Best first: prio, its project's weight, the owner's manual order, due date, how many orders it unblocks, age.
 * Projects at rest come last. A prerequisite is pulled up to just before the best order that waits on it.
 */
export function rankOrders(orders: Rankable[], after: Graph, now: number): Rank[] {
  const dependents = invertGraph(after);
  const own = orders
    .map((order) => ({
      unblocks: dependents.has(order.id) ? reachableFrom(dependents, order.id, MAX_COUNTED).size : 0,
      // Last, as V8 is slow to add a property to a copy.
      ...order,
    }))
    .sort(
      (a, b) =>
        Number(a.weight === "rest") - Number(b.weight === "rest") ||
        PRIOS.indexOf(a.prio) - PRIOS.indexOf(b.prio) ||
        WEIGHTS.indexOf(a.weight) - WEIGHTS.indexOf(b.weight) ||
        unsetLast(a.position, b.position) ||
        unsetLast(a.due, b.due) ||
        b.unblocks - a.unblocks ||
        a.seq - b.seq,
    );
  const positions = new Map(own.map((order, index) => [order.id, index]));
  const seen = new Set<number>();
  const ranked: Rank[] = [];
  own.forEach((root, rootIndex) => {
    // An explicit stack, as a chain of prerequisites can be as long as the queue.
    const stack = seen.has(rootIndex) ? [] : [root];
    seen.add(rootIndex);
    for (let order = stack.at(-1); order; order = stack.at(-1)) {
      const open = (after.get(order.id) ?? [])
        .flatMap((id) => positions.get(id) ?? [])
        .filter((index) => !seen.has(index));
      const best = Math.min(...open);
      const prerequisite = own[best];
      if (prerequisite) {
        seen.add(best);
        stack.push(prerequisite);
      } else {
        stack.pop();
        ranked.push({ id: order.id, unblocks: order.unblocks, why: why(order, order === root ? null : root.id, now) });
      }
    }
  });
  return ranked;
}

function unsetLast<T extends string | number>(a: T | null, b: T | null): number {
  if (a === b) return 0;
  return a === null || (b !== null && a > b) ? 1 : -1;
}

function why(order: Rankable & { unblocks: number }, pulledUpBy: string | null, now: number): string {
  const days = Math.floor((now - order.createdAt) / DAY);
  return [
    order.prio,
    order.weight !== "normal" &&
      `${order.project} ${order.weight === "rest" ? "is at rest" : `has ${order.weight} weight`}`,
    pulledUpBy && `needed by ${pulledUpBy}`,
    order.position !== null && "placed by you",
    order.due && `due ${order.due}`,
    order.unblocks > 0 && `unblocks ${order.unblocks}${order.unblocks === MAX_COUNTED ? " or more" : ""}`,
    days > 1 && `waiting ${days} days`,
  ]
    .filter(Boolean)
    .join(" · ");
}
