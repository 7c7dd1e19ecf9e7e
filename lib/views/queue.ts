import { type Filter, filterRows, type Row } from "@/lib/display";
import { listClosed, listQueue, type OrderView, type World } from "@/lib/queue";
import type { Chief } from "@/lib/store";
import { DAY } from "@/lib/text";
import { setsOff } from "./sets-off";
import { perVersion } from "./version";
import { currentWorld } from "./world";

const CLOSED_SHOWN = 200;
const UNTOUCHED_DAYS = 5;
/** A longer queue sends its first screen with the page, and the rest after it. */
const SENT_AT_ONCE = 300;
const FIRST_SCREEN = 40;

export interface QueueView {
  /** The open orders by rank, then the latest closed ones. */
  rows: Row[];
  /** False while `rows` is only the first screen. */
  complete: boolean;
  open: number;
  /** Each project, with what an order without fields sets off there. */
  projects: { name: string; setsOff: string }[];
}

export const readQueue = perVersion((chief): QueueView => {
  const world = currentWorld(chief);
  const orders = [...listQueue(chief, world), ...listClosed(chief, world, CLOSED_SHOWN)];
  const names = new Set([...world.projects.keys(), ...world.queue.map(({ order }) => order.project)]);
  return {
    rows: orders.map((order) => rowOf(order, world, chief)),
    complete: true,
    open: world.queue.length,
    projects: [...names]
      .sort()
      .map((name) => ({ name, setsOff: setsOff({ project: name, fields: {} }, world, chief.home.user) })),
  };
});

export function readFirstScreen(chief: Chief, filter: Filter): QueueView {
  const queue = readQueue(chief);
  if (queue.rows.length <= SENT_AT_ONCE) return queue;
  return { ...queue, rows: filterRows(queue.rows, filter).slice(0, FIRST_SCREEN), complete: false };
}

function rowOf(order: OrderView, world: World, chief: Chief): Row {
  const { id, project, title, body, art, prio, state, next, why, origin, fields, notes, touchedAt } = order;
  const row: Row = { id, project, title, body, art, prio, state, next, why, origin, seen: order.fingerprint };
  if (Object.keys(fields).length) Object.assign(row, { fields, setsOff: setsOff(order, world, chief.home.user) });
  if (notes.length) row.notes = notes;
  if (order.run !== null) row.run = order.run;
  const resting = state === "open" || (state === "held" && order.heldUntil === null);
  if (resting && (touchedAt === null || world.now - touchedAt > UNTOUCHED_DAYS * DAY)) row.sweep = true;
  return row;
}
