import { and, desc, eq, isNull, or, sql } from "drizzle-orm";
import { events, type Order, orders } from "@/db";
import { ChiefError } from "@/lib/errors";
import { normalizeTitle } from "@/lib/orders";
import { scannedProject } from "@/lib/projects";
import type { Chief } from "@/lib/store";
import { clip, foldTitle, titlesAlike, titleWords } from "@/lib/text";
import { inBatch } from "./change";
import { createOrder } from "./create";

const LONGEST_TITLE = 200;
const ORIGIN = "next step in ";

const titleOf = (step: string) => clip(normalizeTitle(step), LONGEST_TITLE);

/** A title without its case, accents, punctuation and Markdown marks. */
const keyOf = (title: string) =>
  foldTitle(title)
    .match(/[\p{L}\p{M}\p{N}+#]+/gu)
    ?.join(" ") ?? title;

export interface StepOrder extends Pick<Order, "id" | "title" | "closed"> {
  /** It is only worded much like the step. */
  likely: boolean;
}

/** For each next step, the open or done order that says the same, or else an open one that most likely does. */
export function ordersForNextSteps(chief: Chief, project: string, steps: string[]): (StepOrder | null)[] {
  if (steps.length === 0) return [];
  const { id, slug, title, closed } = orders;
  // An order that was made from a step stays that step's when the owner renames it.
  const madeAs = sql<string | null>`iif(${orders.origin} like ${`${ORIGIN}%`}, (
    select data ->> '$.after.title' from ${events} where ${events}.orderId = ${orders}.id and type = 'created'
  ), null)`;
  const known = chief.db
    .select({ id, slug, title, closed, madeAs })
    .from(orders)
    .where(and(eq(orders.project, project), or(isNull(closed), eq(closed, "done"))))
    .orderBy(sql`${closed} is not null`, desc(orders.seq))
    .all()
    .map((order) => ({ ...order, key: keyOf(order.title) }));
  const open = known.filter((order) => !order.closed);

  return steps.map((step) => {
    const [stepTitle, key] = [titleOf(step), keyOf(titleOf(step))];
    const words = titleWords(key);
    const names = step.toLowerCase().split(/[^\p{L}\p{N}/_-]+/u);
    const same = known.find((order) => order.key === key || order.madeAs === stepTitle);
    const isLikely = (order: (typeof open)[number]) =>
      names.includes(order.id.toLowerCase()) ||
      (order.slug.includes("-") && names.includes(order.slug)) ||
      titlesAlike(words, order.key) ||
      (key.startsWith(`${order.key} `) && titleWords(order.key).length >= 3);
    const order = same ?? open.find(isLikely);
    return order ? { id: order.id, title: order.title, closed: order.closed, likely: !same } : null;
  });
}

/** Adds a next step from a status file as a dialog order, once. Returns the order's id. */
export function queueNextStep(chief: Chief, project: string, step: string): string {
  const status = scannedProject(chief, project)?.status;
  if (!status?.next.includes(step))
    throw new ChiefError("stale", `That is no longer one of ${project}'s next steps, so no order was added.`);
  let id = "";
  inBatch(chief, chief.actor, (batch) => {
    const title = titleOf(step);
    const draft = { project, title, body: title === step ? "" : step, origin: ORIGIN + status.file };
    id = (ordersForNextSteps(chief, project, [step])[0] ?? createOrder(chief, batch, draft)).id;
  });
  return id;
}
