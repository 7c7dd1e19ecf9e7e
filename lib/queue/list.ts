import { and, desc, eq, isNotNull, isNull } from "drizzle-orm";
import { type Order, orders, type Run, runs } from "@/db";
import { approvalScopeOf, fingerprint, getOrder, needsConfirm, readTerms } from "@/lib/orders";
import { commitOf, latestRun } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { placeInQueue } from "./lookups";
import { whatsNext } from "./next";
import { loadWorld, type Queued, type World } from "./world";

export type OrderView = ReturnType<typeof viewOf>;

function viewOf({ order, terms, why, unblocks }: Queued, rank: number | null, run: Run | undefined, world: World) {
  const next = whatsNext(order, terms, world, run);
  return {
    id: order.id,
    project: order.project,
    title: order.title,
    body: order.body,
    art: order.art,
    prio: order.prio,
    state: next.state,
    next: next.text,
    ready: next.ready,
    branch: run?.branch ?? null,
    commit: run ? commitOf(run) : null,
    /** From 1; null for a closed order. */
    rank,
    why,
    unblocks,
    after: terms.after,
    /** It waits at gate two, by its own field or its project's setting. */
    confirm: needsConfirm(order, terms, world.config),
    fields: order.fields,
    group: world.groups.get(terms.group ?? ""),
    /** When an approved order's date or next turn comes, while that is what it waits for. */
    startsAt: next.obstacle?.until,
    refine: order.refine || undefined,
    notes: [...order.notes, ...terms.notes],
    origin: order.origin,
    heldUntil: order.heldUntil,
    run: run?.id ?? null,
    delivery: run?.delivery ?? null,
    /** Pass it back as `seen`, and the change is refused if the order is no longer this one. */
    fingerprint: fingerprint(approvalScopeOf(order, world.config)),
    createdAt: order.createdAt,
    touchedAt: order.touchedAt,
  };
}

function closedView(order: Order, run: Run | undefined, world: World): OrderView {
  return viewOf({ id: order.id, order, terms: readTerms(order), why: "", unblocks: 0 }, null, run, world);
}

/** The ranked queue. */
export function listQueue(chief: Chief, world = loadWorld(chief)): OrderView[] {
  const lastRuns = lastRunsOfOpenOrders(chief);
  return world.queue.map((entry, index) => viewOf(entry, index + 1, lastRuns.get(entry.id), world));
}

/** What a table shows of the ranked queue. The rest of a view takes long for thousands of orders. */
export function listQueueBriefly(chief: Chief, world: World) {
  const lastRuns = lastRunsOfOpenOrders(chief);
  return world.queue.map(({ order, terms }, index) => {
    const { id, project, title, art, prio } = order;
    const { state, text: next } = whatsNext(order, terms, world, lastRuns.get(id));
    return { id, project, title, art, prio, state, next, rank: index + 1 };
  });
}

function lastRunsOfOpenOrders(chief: Chief): Map<string, Run> {
  const started = chief.db
    .select({ run: runs })
    .from(orders)
    .innerJoin(runs, eq(runs.id, orders.runId))
    .where(and(isNull(orders.closed), isNotNull(orders.runId)))
    .all();
  return new Map(started.map(({ run }) => [run.orderId, run]));
}

/** Done and dropped orders, the latest first. */
export function listClosed(chief: Chief, world = loadWorld(chief), limit = -1): OrderView[] {
  return chief.db
    .select()
    .from(orders)
    .leftJoin(runs, eq(runs.id, orders.runId))
    .where(isNotNull(orders.closed))
    .orderBy(desc(orders.closedAt), desc(orders.seq))
    .limit(limit)
    .all()
    .map((row) => closedView(row.orders, row.runs ?? undefined, world));
}

export function viewOrder(chief: Chief, id: string, world = loadWorld(chief)): OrderView {
  const order = getOrder(chief, id);
  const index = placeInQueue(world, order.id);
  const entry = world.queue[index];
  const run = latestRun(chief, order);
  return entry ? viewOf(entry, index + 1, run, world) : closedView(order, run, world);
}
