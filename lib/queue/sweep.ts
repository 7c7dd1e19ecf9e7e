import { and, eq, gt } from "drizzle-orm";
import { type Order, orders } from "@/db";
import { settingsOf } from "@/lib/config";
import { isHeld, startOfDate, wantsRun } from "@/lib/orders";
import type { Chief } from "@/lib/store";
import { DAY, foldTitle, titlesAlike, titleWords } from "@/lib/text";
import { FOLLOW_UP_OF } from "@/lib/types";
import type { Queued, World } from "./world";

const UNTOUCHED = 28 * DAY;
const UNREAD = 7 * DAY;
/** A likely duplicate shares most of its words, so also one of its rarest. A word that this many titles have tells nothing. */
const COMMON = 50;

export interface Suggestion {
  id: string;
  why: string;
}

/** The open orders that the owner may want to drop, best first, each with its reason. It changes nothing. */
export function suggestDrops(chief: Chief, world: World): Suggestion[] {
  const originals = findDuplicates(chief, world);
  return world.queue.flatMap((entry) => {
    const { id, keptAt } = entry.order;
    const why =
      world.runs.has(id) || world.now - (keptAt ?? 0) < UNTOUCHED ? null : reasonOf(entry, world, originals.get(id));
    return why ? { id, why } : [];
  });
}

function reasonOf({ order, terms, unblocks }: Queued, world: World, original: string | undefined): string | null {
  const { now, config } = world;
  const dropped = terms.after.find((id) => world.orders.get(id)?.closed === "dropped");
  if (dropped) return `It waits for ${dropped}, which was dropped.`;
  if (wantsRun(order) || unblocks > 0) return null;
  if (original) return `It is likely a duplicate of ${original}.`;
  const isPutOff =
    (isHeld(order, now) && order.heldUntil !== null) || settingsOf(config, order.project).weight === "rest";
  if (isPutOff || Math.max(startOfDate(terms.notBefore), startOfDate(terms.due)) > now) return null;
  const idle =
    now - Math.max(order.touchedAt ?? order.createdAt, order.lastTurn?.endedAt ?? 0, startOfDate(terms.notBefore));
  if (order.touchedAt === null && order.origin.startsWith(FOLLOW_UP_OF) && idle > UNREAD)
    return `It is an idea of ${order.origin}, and you have not touched it for ${Math.floor(idle / DAY)} days.`;
  return idle > UNTOUCHED ? `You have not touched it for ${Math.floor(idle / (7 * DAY))} weeks.` : null;
}

/** For each later order of a project, an earlier one with much the same title. One that is done or approved counts as earlier. */
function findDuplicates(chief: Chief, { queue, now }: World): Map<string, string> {
  const done = chief.db
    .select()
    .from(orders)
    .where(and(eq(orders.closed, "done"), gt(orders.closedAt, now - UNTOUCHED)))
    .all();
  const open = queue
    .map(({ order }) => order)
    .sort((a, b) => Number(wantsRun(b)) - Number(wantsRun(a)) || a.seq - b.seq);
  const byWord = new Map<string, { order: Order; folded: string }[]>();
  const originals = new Map<string, string>();
  for (const order of [...done, ...open]) {
    const folded = foldTitle(order.title);
    const words = titleWords(folded);
    const keys = words.map((word) => `${order.project} ${word}`);
    const others = new Set(order.closed ? [] : keys.flatMap((key) => byWord.get(key) ?? []));
    // An order that was written after its like was done is that work once more.
    const original = [...others].find(
      (other) => (other.order.closedAt ?? now) >= order.createdAt && titlesAlike(words, other.folded),
    )?.order;
    if (original) originals.set(order.id, original.closed ? `${original.id}, which is done` : original.id);
    const entry = { order, folded };
    for (const key of original ? [] : keys) {
      const known = byWord.getOrInsert(key, []);
      if (known.length < COMMON) known.push(entry);
    }
  }
  return originals;
}
