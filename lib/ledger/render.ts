import { and, desc, eq, isNotNull, isNull, min } from "drizzle-orm";
import { orders } from "@/db";
import { formatOrders } from "@/lib/orders";
import type { Chief } from "@/lib/store";

const MAX_CLOSED = 50;

const NOTICE =
  "<!-- Chief writes this file. An edit by hand changes nothing until you apply it in the Inbox. `chief add` proposes an order. -->";

/** File name to project, for each project that has orders. */
export function ledgerFiles(chief: Chief): Map<string, string> {
  const rows = chief.db
    .select({ project: orders.project })
    .from(orders)
    .groupBy(orders.project)
    .orderBy(min(orders.seq))
    .all();
  const seen = new Map<string, number>();
  return new Map(
    rows.map(({ project }) => {
      // A folder that was renamed from Shop to shop leaves two projects, whose files macOS would take for one.
      const nth = (seen.get(project.toLowerCase()) ?? 0) + 1;
      seen.set(project.toLowerCase(), nth);
      return [nth === 1 ? `${project}.md` : `${project}~${nth}.md`, project];
    }),
  );
}

/** The open orders as ORDER blocks. Approvals, holds and closed orders are told above them, where an import does not read. */
export function renderProject(chief: Chief, project: string): string {
  const open = chief.db
    .select()
    .from(orders)
    .where(and(eq(orders.project, project), isNull(orders.closed)))
    .orderBy(orders.seq)
    .all();
  const closed = chief.db
    .select({ slug: orders.slug, title: orders.title, closed: orders.closed })
    .from(orders)
    .where(and(eq(orders.project, project), isNotNull(orders.closed)))
    .orderBy(desc(orders.closedAt), desc(orders.seq))
    .limit(MAX_CLOSED)
    .all();
  const marks = [
    ...open.filter(({ approval }) => approval).map(({ slug }) => `- approved: ${slug}`),
    ...open.filter(({ held }) => held).map(({ slug }) => `- held: ${slug}`),
    // Ticked, so that a file with no open order reads as a finished to-do list.
    ...closed.map((order) => `- [x] ${order.closed}: ${order.slug} (${order.title})`),
  ];
  return formatOrders(open, [`# Orders of ${project}`, NOTICE, marks.join("\n")].join("\n\n"));
}
