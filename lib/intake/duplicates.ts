import { and, eq, gt, isNull, or } from "drizzle-orm";
import { type Order, orders } from "@/db/schema";
import type { Chief } from "@/lib/chief";
import { DAY } from "@/lib/text/duration";
import { listOf } from "@/lib/text/words";

const FILLERS = new Set("a an and at for from in is it of on our please the to with".split(" "));
const OPENING = "Likely a duplicate of";

export const isDuplicateNote = (note: string) => note.startsWith(OPENING);

function wordsOf(title: string): Set<string> {
  const words = title
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .match(/[\p{L}\p{M}\p{N}+#]+/gu);
  return new Set(
    words?.filter((word) => !FILLERS.has(word)).map((word) => word.replace(/(?<=...)(ing|e?s|ed|e)$/, "")),
  );
}

/** Most words are shared. "Node 22" and "Node 24" are two jobs, however alike the rest is. */
function alike(a: Set<string>, b: Set<string>): boolean {
  const shared = [...a].filter((word) => b.has(word)).length;
  if (shared === 0 || shared / (a.size + b.size - shared) < 0.7) return false;
  const hasOwnNumber = (one: Set<string>, other: Set<string>) =>
    [...one].some((word) => /\d/.test(word) && !other.has(word));
  return !(hasOwnNumber(a, b) && hasOwnNumber(b, a));
}

type Titled = Pick<Order, "id" | "title" | "closed">;

/** Compares titles with a project's open and recently closed orders, which it reads once. */
export function duplicateFinder(chief: Chief) {
  const indexed = ({ id, title, closed }: Titled) => ({
    name: closed ? `${id} (${closed})` : id,
    words: wordsOf(title),
  });
  const known = new Map<string, ReturnType<typeof indexed>[]>();
  const load = (project: string) =>
    chief.db
      .select({ id: orders.id, title: orders.title, closed: orders.closed })
      .from(orders)
      .where(and(eq(orders.project, project), or(isNull(orders.closed), gt(orders.closedAt, chief.now() - 30 * DAY))))
      .all()
      .map(indexed);

  return {
    /** A note for an order that is about to be made with this title, or none. */
    notesOn(project: string, title: string): string[] {
      const others = known.get(project) ?? load(project);
      known.set(project, others);
      const words = wordsOf(title);
      const names = others.filter((other) => alike(words, other.words)).map(({ name }) => name);
      return names.length > 0 ? [`${OPENING} ${listOf(names, 3)}.`] : [];
    },
    remember: (order: Order) => void known.get(order.project)?.push(indexed(order)),
  };
}
