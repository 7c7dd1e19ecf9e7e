import { and, desc, eq, isNull, or } from "drizzle-orm";
import { type Order, orders } from "@/db";
import { ChiefError } from "@/lib/errors";
import { normalizeTitle } from "@/lib/orders";
import { scannedProject } from "@/lib/projects";
import type { Chief } from "@/lib/store";
import { clip } from "@/lib/text";
import { inBatch } from "./change";
import { createOrder } from "./create";

const LONGEST_TITLE = 200;

const titleOf = (step: string) => clip(normalizeTitle(step), LONGEST_TITLE);

/** The open or done order that says the same as a next step. */
export function orderForNextStep(
  chief: Chief,
  project: string,
  step: string,
): Pick<Order, "id" | "closed"> | undefined {
  const notDropped = or(isNull(orders.closed), eq(orders.closed, "done"));
  return chief.db
    .select({ id: orders.id, closed: orders.closed })
    .from(orders)
    .where(and(eq(orders.project, project), eq(orders.title, titleOf(step)), notDropped))
    .orderBy(desc(orders.seq))
    .get();
}

/** Adds a next step from a status file as a dialog order, once. Returns the order's id. */
export function queueNextStep(chief: Chief, project: string, step: string): string {
  const status = scannedProject(chief, project)?.status;
  if (!status?.next.includes(step))
    throw new ChiefError("stale", `That is no longer one of ${project}'s next steps, so no order was added.`);
  let id = "";
  inBatch(chief, chief.actor, (batch) => {
    const title = titleOf(step);
    const draft = { project, title, body: title === step ? "" : step, origin: `next step in ${status.file}` };
    id = (orderForNextStep(chief, project, step) ?? createOrder(chief, batch, draft)).id;
  });
  return id;
}
