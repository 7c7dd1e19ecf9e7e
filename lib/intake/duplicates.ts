import { and, eq, gt, isNull, or } from "drizzle-orm";
import { type Order, orders } from "@/db";
import type { Chief } from "@/lib/store";
import { DAY, foldTitle, listOf, titlesAlike, titleWords } from "@/lib/text";

const OPENING = "Likely a duplicate of";

export const isDuplicateNote = (note: string) => note.startsWith(OPENING);

/** Compares titles with a project's open and recently closed orders, which it reads once. */
export function duplicateFinder(chief: Chief) {
  const known = new Map<string, { name: string; folded: string }[]>();
  const load = (project: string) =>
    chief.db
      .select({ id: orders.id, title: orders.title, closed: orders.closed })
      .from(orders)
      .where(and(eq(orders.project, project), or(isNull(orders.closed), gt(orders.closedAt, chief.now() - 30 * DAY))))
      .values()
      .map(([id, title, closed]) => ({
        name: closed ? `${id} (${closed})` : String(id),
        folded: foldTitle(String(title)),
      }));

  return {
    /** A note for an order that is about to be made with this title, or none. */
    notesOn(project: string, title: string): string[] {
      const others = known.get(project) ?? load(project);
      known.set(project, others);
      const words = titleWords(foldTitle(title));
      const names = others.filter(({ folded }) => titlesAlike(words, folded)).map(({ name }) => name);
      return names.length > 0 ? [`${OPENING} ${listOf(names, 3)}.`] : [];
    },
    remember: (order: Order) => void known.get(order.project)?.push({ name: order.id, folded: foldTitle(order.title) }),
  };
}
