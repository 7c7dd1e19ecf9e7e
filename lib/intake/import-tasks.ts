import {
  followFile,
  forgetComparisons,
  IMPORT_OF,
  importOrders,
  listingsIn,
  type Matches,
  matchItems,
} from "@/lib/changes";
import { findOrder } from "@/lib/orders";
import { type TaskItem, type TaskList, warningAbout } from "@/lib/readers";
import type { Chief } from "@/lib/store";
import { countOf, listOf } from "@/lib/text";
import type { OrderDraft } from "@/lib/types";
import { withFiles } from "./attach-files";

export interface TaskSource {
  list: TaskList;
  /** Its path in the project's repo, or else just a name. */
  file: string;
  /** Only a file in the repo has one, and is followed from then on. */
  stamp?: string;
  /** Where the files lie that its orders attach. */
  folder?: string;
  /** It goes to several projects, so each of its orders is in a group. */
  grouped?: boolean;
}

/** By their place in the list: open items to leave out, and items to take that Chief would pass over. */
export interface ImportChoice {
  leave: number[];
  take: number[];
  /** New items that may be no tasks, or that have the words of a closed order, count as open. Otherwise they are passed over. */
  guesses?: boolean;
}

const A_GUESS = "may be no task";

/** Why an open item becomes an order only if the owner takes it. */
function doubtAbout(item: TaskItem, { orders, recurring }: Matches): string | null {
  if (orders.has(item)) return null;
  const earlier = recurring.get(item);
  if (earlier) return `an order with these words was ${earlier.closed}: ${earlier.id}`;
  return item.guess || item.unsure ? A_GUESS : null;
}

export type TaskImport = ReturnType<typeof importTasks>;

/** Imports a file's open items, all or nothing. `project` is the name of one that exists. */
export function importTasks(
  chief: Chief,
  project: string,
  source: TaskSource,
  choice: ImportChoice = { leave: [], take: [] },
) {
  const { list, file, stamp } = source;
  return chief.write(() => {
    const matches = matchItems(chief, project, list, file);
    const [leave, take] = [new Set(choice.leave), new Set(choice.take)];
    const unfinished = list.items.flatMap((item, at) => {
      const doubt = doubtAbout(item, matches);
      const reason =
        item.passedOver ??
        (matches.partOf.has(item) ? "already in the queue as a part of other orders" : null) ??
        (choice.guesses ? null : doubt);
      const recurs = matches.recurring.has(item);
      return item.finished
        ? []
        : { item, at, reason, recurs, doubtful: doubt !== null, chosen: reason ? take.has(at) : !leave.has(at) };
    });
    const chosen = unfinished.filter((entry) => entry.chosen);
    const drafts = draftsOf(
      chief,
      project,
      list,
      chosen.map(({ item }) => item),
      matches,
    ).map((draft) =>
      withFiles(
        chief,
        source.grouped ? { ...draft, fields: { group: draft.slug, ...draft.fields } } : draft,
        source.folder,
      ),
    );
    const { batch, orders } = importOrders(chief, { project, drafts, origin: IMPORT_OF + file });

    forgetComparisons(chief, project);
    // Work that may recur starts unticked, and stays on offer until the owner has said no to it.
    const leftOut = unfinished
      .filter((entry) => !entry.chosen && !entry.reason && !entry.recurs)
      .map(({ item }) => item);
    if (stamp) followFile(chief, project, { file, stamp, list }, leftOut);

    const tally = { added: 0, updated: 0, unchanged: 0, kept: 0 };
    for (const { result } of orders) tally[result]++;
    return {
      batch,
      format: list.format,
      tally,
      warning: warningAbout(chosen.filter((_, index) => orders[index]?.result === "added").map(({ item }) => item)),
      rows: chosen.flatMap(({ at, item, doubtful }, index) => {
        const [order, draft] = [orders[index], drafts[index]];
        return order && draft
          ? { at, order, draft, doubtful, unmarked: order.result === "added" && Boolean(item.unmarked) }
          : [];
      }),
      passedOver: unfinished.flatMap(({ item, at, reason, recurs, chosen }) =>
        reason && !chosen ? { at, title: item.draft.title, reason, recurs } : [],
      ),
      finished: list.items.length - unfinished.length,
    };
  });
}

/** Gives each item the slug of its order, and names the orders that it comes after. */
function draftsOf(
  chief: Chief,
  project: string,
  { format, items }: TaskList,
  chosen: TaskItem[],
  matches: Matches,
): OrderDraft[] {
  if (format === "orders") return chosen.map(({ draft }) => draft);
  const slugs = new Map<TaskItem, string>();
  const taken = new Map<string, number>();
  for (const item of chosen) {
    const { slug } = item.draft;
    let free = matches.orders.get(item)?.slug;
    for (let n = taken.get(slug) ?? 1; free === undefined; n++) {
      const next = n === 1 ? slug : `${slug}-${n}`;
      if (taken.has(next) || findOrder(chief, `${project}/${next}`)) continue;
      free = next;
      taken.set(next, 2).set(slug, n + 1);
    }
    slugs.set(item, free);
  }
  const byId = new Map(items.map((item) => [item.id, item]));
  const places = new Map(items.map((item, at) => [item, at]));
  const elsewhere = new Map(matches.imported.map((order) => [order.imported?.fields.from, order]));
  const listingOf = listingsIn(items);

  return chosen.map((item) => {
    const { draft } = item;
    const known = matches.orders.get(item);
    // A tool's task says more than a line of a list with the same words.
    if (known?.imported?.fields.from && !draft.fields.from) return known.imported;
    const next = (places.get(item) ?? 0) + 1;
    if (known?.imported && isStoredAsWritten(known.imported, item, items.slice(next, next + 30))) return known.imported;
    const waitedFor = known?.imported?.fields.after?.split(", ") ?? [];
    const [after, missing]: [string[], string[]] = [[], []];
    for (const id of new Set(item.needs)) {
      const needed = byId.get(id);
      const order = needed ? matches.orders.get(needed) : elsewhere.get(`${format} ${id}`);
      // Another item's tick is no change to this order.
      const isOver = needed?.finished && !waitedFor.includes(order?.slug ?? "");
      if (isOver || needed === item || order?.closed === "dropped") continue;
      const slug = (needed && slugs.get(needed)) ?? order?.slug;
      if (slug) after.push(slug);
      else missing.push(id);
    }
    // A heading that is only read differently now is no change to an order, and must not void its approval.
    const headed = known?.imported && known.slug !== draft.slug && !draft.fields.from ? known.imported : draft;
    const fields = { ...draft.fields, section: headed.fields.section ?? "", after: after.join(", ") };
    const notes =
      missing.length > 0
        ? [`It depends on ${listOf(missing)}, for which the queue has no order, so it does not wait.`]
        : [];
    const earlier = matches.recurring.get(item);
    if (earlier)
      notes.push(`An order with these words was ${earlier.closed}: ${earlier.id}. This may be the same work.`);
    return {
      ...draft,
      format,
      ...(!draft.fields.from && { listing: listingOf(item) }),
      slug: slugs.get(item) ?? draft.slug,
      fields: Object.fromEntries(Object.entries(fields).filter(([, value]) => value)),
      notes: [...draft.notes, ...notes],
    };
  });
}

/** 0.1.0 stored an item's lines with only their Markdown marks taken out. A better reading of them is no change. */
function isStoredAsWritten({ format, title, body }: OrderDraft, item: TaskItem, following: TaskItem[]): boolean {
  if (format || item.written === undefined) return false;
  const bare = (text: string) => text.normalize("NFC").replace(/^\d+(\)\.|\.\))|[\s*_`~\\]/g, "");
  // A long line, or one with a link, is whole in the body.
  const stored = [title + body, body].map(bare);
  // It took some lines for the text of the line above, which are now items.
  let lines = "";
  return [item, ...following].some(({ written = "" }) => {
    lines += bare(written);
    return stored.includes(lines);
  });
}

/** What became of everything in the file but its new orders. It is never empty if there are none. */
export function accountOf({
  tally,
  finished,
  passedOver,
}: Pick<TaskImport, "tally" | "finished" | "passedOver">): string[] {
  const are = (n: number) => `${countOf(n, "item")} ${n === 1 ? "is" : "are"}`;
  const guesses = passedOver.filter(({ reason }) => reason === A_GUESS).length;
  const recurring = passedOver.filter(({ recurs }) => recurs).length;
  const others = passedOver.length - guesses - recurring;
  const sentences = [
    tally.updated > 0 && `Updated ${countOf(tally.updated, "order")}.`,
    tally.unchanged + tally.kept > 0 && `${are(tally.unchanged + tally.kept)} already in Chief.`,
    finished > 0 && `Skipped ${countOf(finished, "finished item")}.`,
    others > 0 && `Passed over ${countOf(others, "line")} that ${others === 1 ? "does" : "do"} not read as open work.`,
    guesses > 0 && `Left out ${countOf(guesses, "line")} that may be no task; --guesses imports such lines.`,
    recurring > 0 &&
      `Left out ${countOf(recurring, "item")} with the words of an order that was done or dropped; --guesses imports such items.`,
  ].filter((sentence) => sentence !== false);
  return sentences.length > 0 || tally.added > 0
    ? sentences
    : ["Chief found no item in this text: no box, bullet, table row or line of text."];
}
