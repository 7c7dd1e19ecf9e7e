import { and, eq, gt, isNull, or } from "drizzle-orm";
import { type Order, orders } from "@/db";
import type { Chief } from "@/lib/store";
import { DAY, listOf } from "@/lib/text";

const FILLERS = new Set("a an and at for from in is it of on our please the to with".split(" "));
const SHARE = 0.7;
const OPENING = "Likely a duplicate of";

export const isDuplicateNote = (note: string) => note.startsWith(OPENING);

function fold(title: string): string {
  return title
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "");
}

/** Without fillers and English endings. */
function wordsOf(folded: string): string[] {
  const words = folded.match(/[\p{L}\p{M}\p{N}+#]+/gu)?.filter((word) => !FILLERS.has(word));
  return [...new Set(words?.map((word) => word.replace(/(?<=...)(ing|e?s|ed|e)$/, "")))];
}

/** Most words are shared. "Node 22" and "Node 24" are two jobs, however alike the rest is. */
function alike(words: string[], folded: string): boolean {
  // Spares `chief add` from splitting thousands of titles.
  if (words.filter((word) => folded.includes(word)).length < SHARE * words.length) return false;
  const others = wordsOf(folded);
  const shared = words.filter((word) => others.includes(word)).length;
  if (shared === 0 || shared / (words.length + others.length - shared) < SHARE) return false;
  const hasOwnNumber = (one: string[], other: string[]) => one.some((word) => /\d/.test(word) && !other.includes(word));
  return !(hasOwnNumber(words, others) && hasOwnNumber(others, words));
}

/** Compares titles with a project's open and recently closed orders, which it reads once. */
export function duplicateFinder(chief: Chief) {
  const known = new Map<string, { name: string; folded: string }[]>();
  const load = (project: string) =>
    chief.db
      .select({ id: orders.id, title: orders.title, closed: orders.closed })
      .from(orders)
      .where(and(eq(orders.project, project), or(isNull(orders.closed), gt(orders.closedAt, chief.now() - 30 * DAY))))
      .values()
      .map(([id, title, closed]) => ({ name: closed ? `${id} (${closed})` : String(id), folded: fold(String(title)) }));

  return {
    /** A note for an order that is about to be made with this title, or none. */
    notesOn(project: string, title: string): string[] {
      const others = known.get(project) ?? load(project);
      known.set(project, others);
      const words = wordsOf(fold(title));
      const names = others.filter(({ folded }) => alike(words, folded)).map(({ name }) => name);
      return names.length > 0 ? [`${OPENING} ${listOf(names, 3)}.`] : [];
    },
    remember: (order: Order) => void known.get(order.project)?.push({ name: order.id, folded: fold(order.title) }),
  };
}
