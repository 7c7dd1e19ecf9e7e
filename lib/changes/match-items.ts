import { basename } from "node:path";
import { and, eq, isNotNull } from "drizzle-orm";
import { type Order, orders } from "@/db";
import { findOrder } from "@/lib/orders";
import { isOpenItem, type TaskItem, type TaskList, wordsOfTodoTxt } from "@/lib/readers";
import type { Chief } from "@/lib/store";

export type KnownOrder = Pick<Order, "id" | "slug" | "origin" | "closed" | "imported">;

export const IMPORT_OF = "import of ";

export interface Matches {
  orders: Map<TaskItem, KnownOrder>;
  /** Steps whose group an earlier import made an order, and groups whose steps it did. */
  partOf: Map<TaskItem, KnownOrder>;
  /** Every order of the project that was imported. */
  imported: KnownOrder[];
}

/** Finds the order that each item of a file already has. No order stands for two items. */
export function matchItems(chief: Chief, project: string, { format, items }: TaskList, file: string): Matches {
  const { id, slug, origin, closed } = orders;
  const imported = chief.db
    .select({ id, slug, origin, closed, imported: orders.imported })
    .from(orders)
    .where(and(eq(orders.project, project), isNotNull(orders.imported)))
    .all();
  const matches = new Map<TaskItem, KnownOrder>();
  const claimed = new Set<string>();
  const claim = (item: TaskItem, order: KnownOrder | undefined) => {
    if (!order || claimed.has(order.id)) return;
    matches.set(item, order);
    claimed.add(order.id);
  };
  const pass = (
    of: TaskItem[],
    keyOf: (order: KnownOrder) => string | undefined,
    keysOf: (item: TaskItem) => (string | undefined)[],
    fits: (order: KnownOrder, item: TaskItem) => boolean = () => true,
  ) => {
    const index = indexBy(
      imported.filter((order) => !claimed.has(order.id)),
      (order) => [keyOf(order)],
    );
    for (const item of index.size > 0 ? of.filter((each) => !matches.has(each)) : []) {
      const candidates = keysOf(item).flatMap((key) => index.get(key) ?? []);
      claim(
        item,
        candidates.find((order) => !claimed.has(order.id) && fits(order, item)),
      );
    }
  };
  const sameFile = (order: KnownOrder) => basename(order.origin.slice(IMPORT_OF.length)) === basename(file);
  const from = (order: KnownOrder) => order.imported?.fields.from;
  const ownFrom = ({ draft }: TaskItem) => [draft.fields.from];
  const open = items.filter(isOpenItem);
  const others = items.filter((item) => !isOpenItem(item));
  const partOf = new Map<TaskItem, KnownOrder>();

  if (format !== "orders" && items.some(({ draft }) => draft.fields.from)) {
    pass(items, from, ownFrom, (order, { draft }) => order.imported?.title === draft.title);
    // Task Master numbers its tasks anew when they are moved, and both it and Backlog.md use old numbers again.
    if (format === "Task Master")
      pass(
        items,
        (order) => (from(order)?.startsWith(format) ? order.imported?.title : undefined),
        ({ draft }) => [draft.title],
      );
    pass(items, from, ownFrom, (order) => format === "beads" || order.closed !== "done");
    // 0.1.0 took each line of JSON for a title, and the parts of a task's file for orders.
    pass(
      items,
      (order) => /^\{.*?"id": ?"([^"]+)"/.exec(order.imported?.title ?? "")?.[1],
      (item) => [item.id ?? undefined],
    );
    const loose = imported.filter((order) => !from(order) && order.closed !== "dropped");
    const parts = indexBy(loose, (order) => [basename(order.origin.slice(IMPORT_OF.length))]);
    for (const item of format === "Backlog.md" ? open : []) {
      const [part] = parts.get(item.file ?? basename(file)) ?? [];
      if (part && !matches.has(item)) partOf.set(item, part);
    }
    return { orders: matches, partOf, imported };
  }

  for (const item of open) claim(item, findOrder(chief, `${project}/${item.draft.slug}`));
  if (format === "orders") return { orders: matches, partOf, imported };

  // The slug misses an item that has gained a tick or a remark, and one that 0.1.0 gave other words or another subject.
  const words = (order: KnownOrder) => (from(order) ? undefined : wordsKey(order.imported?.title ?? ""));
  const fits = (order: KnownOrder, { draft, finished }: TaskItem) => {
    const { section, spec } = order.imported?.fields ?? {};
    if (spec && draft.fields.spec && spec !== draft.fields.spec) return false;
    const [before, now] = [subjectKeys(section), subjectKeys(draft.fields.section)];
    if (!sameFile(order)) return before.join() === now.join() && (!finished || before.length > 0);
    return (
      before.length === 0 ||
      now.length === 0 ||
      now.includes(before.at(-1) ?? "") ||
      (before[0] === now[0] && before.length !== now.length)
    );
  };
  pass(
    others,
    (order) => order.slug,
    ({ draft }) => [draft.slug],
  );
  pass(open, words, ({ draft }) => [wordsKey(draft.title)], fits);
  pass(others, words, ({ draft, finished }) => (finished ? keysOfTicked(draft.title) : [wordsKey(draft.title)]), fits);

  const groups = imported.filter((order) => !claimed.has(order.id) && sameFile(order));
  const lines = indexBy(groups, (order) =>
    (order.imported?.body ?? "").split("\n").map((line) => wordsKey(line.replace(/^\s*([-*+]|\d+\.) (\[.\] )?/, ""))),
  );
  const steps = indexBy(groups, (order) => subjectKeys(order.imported?.fields.section));
  for (const item of open.filter((each) => !matches.has(each))) {
    const subjects = subjectKeys(item.draft.fields.section);
    const group = lines
      .get(wordsKey(item.draft.title))
      ?.find((order) => subjects.length === 0 || subjects.includes(subjectKeys(order.imported?.title)[0] ?? ""));
    const known = group ?? (item.draft.body ? steps.get(wordsKey(item.draft.title))?.[0] : undefined);
    if (known) partOf.set(item, known);
  }
  return { orders: matches, partOf, imported };
}

function indexBy(known: KnownOrder[], keysOf: (order: KnownOrder) => (string | undefined)[]) {
  const index = new Map<string | undefined, KnownOrder[]>();
  for (const order of known) {
    for (const key of keysOf(order).filter(Boolean)) {
      if (!index.has(key)) index.set(key, []);
      index.get(key)?.push(order);
    }
  }
  return index;
}

/** A title's letters and digits, as far as a clipped title still has them. */
function wordsKey(title: string): string {
  const bare = wordsOfTodoTxt(title).replace(
    /\[(P|US ?\d+)\]|^\d+(\)\.|\.\)|[.)](?=\p{L}))|^#+ |<\/?(span|label|input)\b[^<>]*>|^(\/\/+ ?|@)(TODO|FIXME|[Tt]odo)/gu,
    "",
  );
  return bare
    .toLowerCase()
    .replace(/[^\p{L}\p{N}+#]+/gu, "")
    .slice(0, 70);
}

/** "DONE: Add search — in 3f2a1" was "Add search". */
function keysOfTicked(title: string): string[] {
  const bare = title.replace(/^\P{L}*done\b/iu, "");
  const cuts = [...bare.matchAll(/ [-–—]+ | [([]| @done| DONE\b|(?<=\S)~~|[✅✔✓]/gu)].map(({ index }) =>
    bare.slice(0, index),
  );
  return [title, bare, ...cuts.reverse()].map(wordsKey);
}

/** "Phase 1 ✅ (done)" is still "Phase 1". */
function subjectKeys(section = ""): string[] {
  const bare = section.replace(/\([^)]*\)|\b(done|completed?|shipped|in progress|pending|wip)\b/gi, "");
  return bare.split(" / ").map(wordsKey).filter(Boolean);
}
