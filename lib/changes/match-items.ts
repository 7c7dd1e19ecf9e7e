import { basename } from "node:path";
import { and, eq, isNotNull } from "drizzle-orm";
import { type Order, orders } from "@/db";
import { findOrder } from "@/lib/orders";
import { isOpenItem, type TaskItem, type TaskList, withoutOwnPart } from "@/lib/readers";
import type { Chief } from "@/lib/store";
import { groupBy } from "@/lib/text";
import { keysOfTicked, subjectKeys, wordsKey } from "./item-keys";
import { listingsIn, mayRecur, mayRecurAsPart } from "./recurrence";

export type KnownOrder = Pick<Order, "id" | "slug" | "origin" | "closed" | "imported">;

export const IMPORT_OF = "import of ";
export const PASTED_TEXT = "pasted text";

/** How many orders with an item's words are tried for it. Without a bound, a file of alike items takes quadratic time. */
const MAX_TRIED = 50;

export interface Matches {
  orders: Map<TaskItem, KnownOrder>;
  /** Steps whose group an earlier import made an order, and groups whose steps it did. */
  partOf: Map<TaskItem, KnownOrder>;
  /** Open items without an order that have the words of a closed one. They may be its old line, or work that recurs. */
  recurring: Map<TaskItem, KnownOrder>;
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
    const groups = groupBy(
      imported.filter((order) => !claimed.has(order.id)),
      (order) => [keyOf(order)],
    );
    // Reversed, so that taking the oldest order out of a long group is cheap.
    for (const group of groups.values()) group.reverse();
    for (const item of groups.size > 0 ? of.filter((each) => !matches.has(each)) : []) {
      for (const key of keysOf(item)) {
        const group = groups.get(key ?? "") ?? [];
        const order = group.slice(-MAX_TRIED).findLast((each) => fits(each, item));
        if (!order) continue;
        claim(item, order);
        group.splice(group.lastIndexOf(order), 1);
        break;
      }
    }
  };
  const sameFile = (order: KnownOrder) => basename(order.origin.slice(IMPORT_OF.length)) === basename(file);
  const from = (order: KnownOrder) => order.imported?.fields.from;
  const ownFrom = ({ draft }: TaskItem) => [draft.fields.from];
  const open = items.filter(isOpenItem);
  const others = items.filter((item) => !isOpenItem(item));
  const partOf = new Map<TaskItem, KnownOrder>();
  const recurring = new Map<TaskItem, KnownOrder>();
  const found = { orders: matches, partOf, recurring, imported };

  if (format !== "orders" && items.some(({ draft }) => draft.fields.from)) {
    pass(items, from, ownFrom, (order, { draft }) => order.imported?.title === draft.title);
    // A task's id changes when another task comes to share it, or ceases to.
    pass(
      items,
      (order) => from(order) && `${withoutOwnPart(from(order) ?? "")}\n${order.imported?.title}`,
      ({ draft }) => [`${withoutOwnPart(draft.fields.from ?? "")}\n${draft.title}`],
    );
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
    const parts = groupBy(loose, (order) => [basename(order.origin.slice(IMPORT_OF.length))]);
    for (const item of format === "Backlog.md" ? open : []) {
      const [part] = parts.get(item.file ?? basename(file)) ?? [];
      if (part && !matches.has(item)) partOf.set(item, part);
    }
    return found;
  }

  const listingOf = listingsIn(items);
  const recurs = (order: KnownOrder, item: TaskItem) =>
    format !== "orders" && order.closed !== null && isOpenItem(item) && mayRecur(order, item, listingOf(item));
  for (const item of open) {
    const order = findOrder(chief, `${project}/${item.draft.slug}`);
    if (order && recurs(order, item)) recurring.set(item, order);
    else claim(item, order);
  }
  if (format === "orders") return found;

  // The slug misses an item that has gained a tick or a remark, and one that 0.1.0 gave other words or another subject.
  const words = (order: KnownOrder) => (from(order) ? undefined : wordsKey(order.imported?.title ?? ""));
  const ownWords = ({ draft }: TaskItem) => [wordsKey(draft.title)];
  const sameSpec = (order: KnownOrder, { draft }: TaskItem) => {
    const spec = order.imported?.fields.spec;
    return !spec || !draft.fields.spec || spec === draft.fields.spec;
  };
  // 0.1.0 kept only the name of a file, and two pasted texts have nothing to do with each other.
  const sameList = (order: KnownOrder, item: TaskItem) =>
    file !== PASTED_TEXT &&
    (order.imported?.format ? order.origin === IMPORT_OF + file : sameFile(order)) &&
    sameSpec(order, item);
  const fits = (order: KnownOrder, item: TaskItem) => {
    const { draft, finished } = item;
    if (!sameSpec(order, item)) return false;
    const [before, now] = [subjectKeys(order.imported?.fields.section), subjectKeys(draft.fields.section)];
    if (!sameFile(order)) return before.join() === now.join() && (!finished || before.length > 0);
    return (
      before.length === 0 ||
      now.length === 0 ||
      now.includes(before.at(-1) ?? "") ||
      (before[0] === now[0] && before.length !== now.length)
    );
  };
  const isItsLine = (order: KnownOrder, item: TaskItem) => fits(order, item) && !recurs(order, item);
  // Work that recurs has several orders with the same words, so each first goes to the item under its own headings.
  const underHeadings = (order: KnownOrder) =>
    order.imported?.listing && `${words(order)}/${order.imported.listing.under[0]}`;
  const ownHeadings = (item: TaskItem) => [`${wordsKey(item.draft.title)}/${listingOf(item).under[0]}`];
  pass(open, underHeadings, ownHeadings, isItsLine);
  pass(others, (order) => (order.closed ? undefined : underHeadings(order)), ownHeadings, fits);
  pass(
    others,
    (order) => order.slug,
    ({ draft }) => [draft.slug],
  );
  pass(open, (order) => (order.closed ? undefined : words(order)), ownWords, fits);
  pass(open, (order) => (order.closed ? words(order) : undefined), ownWords, isItsLine);
  pass(others, words, ({ draft, finished }) => (finished ? keysOfTicked(draft.title) : [wordsKey(draft.title)]), fits);
  // An open order whose line is gone follows its words to any heading. Should they be other work, they recur once it is closed.
  pass(open, (order) => (order.closed ? undefined : words(order)), ownWords, sameList);
  // So does one whose heading has been renamed, to its tick.
  const sectionOf = (section?: string) => subjectKeys(section).join();
  const sections = new Set([...new Set(items.map(({ draft }) => draft.fields.section))].map(sectionOf));
  pass(
    others.filter(({ finished }) => finished),
    (order) => (order.closed || sections.has(sectionOf(order.imported?.fields.section)) ? undefined : words(order)),
    ({ draft }) => keysOfTicked(draft.title),
    sameList,
  );

  const groups = imported.filter((order) => !claimed.has(order.id) && sameFile(order));
  const lines = groupBy(groups, (order) =>
    (order.imported?.body ?? "").split("\n").map((line) => wordsKey(line.replace(/^\s*([-*+]|\d+\.) (\[.\] )?/, ""))),
  );
  const steps = groupBy(groups, (order) => subjectKeys(order.imported?.fields.section));
  for (const item of open.filter((each) => !matches.has(each))) {
    const subjects = subjectKeys(item.draft.fields.section);
    const group = lines
      .get(wordsKey(item.draft.title))
      ?.slice(-MAX_TRIED)
      .findLast((order) => subjects.length === 0 || subjects.includes(subjectKeys(order.imported?.title)[0] ?? ""));
    const { title, body } = item.draft;
    // A subject has lost its brackets, which may be all that tells two apart, so then the step must be in the text.
    const inText = () =>
      [title, title.replace(/^\P{L}+/u, "")]
        .flatMap((name) => steps.get(subjectKeys(name)[0] ?? "")?.slice(-MAX_TRIED) ?? [])
        .find((order) => order.imported && body.includes(order.imported.title));
    const known = group ?? (body ? (steps.get(wordsKey(title))?.[0] ?? inText()) : undefined);
    if (known) (mayRecurAsPart(known, listingOf(item)) ? recurring : partOf).set(item, known);
  }

  const stillListed = new Set(open.map((item) => matches.get(item)?.id));
  const over = groupBy(imported, (order) => (order.closed && !stillListed.has(order.id) ? [words(order)] : []));
  for (const item of open) {
    const alike = over.get(wordsKey(item.draft.title))?.slice(-MAX_TRIED);
    if (matches.has(item) || partOf.has(item)) recurring.delete(item);
    else {
      const latest = alike?.findLast((order) => sameList(order, item) || fits(order, item));
      if (latest) recurring.set(item, latest);
    }
  }
  return found;
}
