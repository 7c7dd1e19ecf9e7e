import { createHash } from "node:crypto";
import { basename, join } from "node:path";
import { and, count, eq, isNotNull, isNull, max } from "drizzle-orm";
import { orders } from "@/db";
import { ChiefError, messageOf } from "@/lib/errors";
import { tryStat } from "@/lib/home";
import { getOrder, readTerms } from "@/lib/orders";
import { findTaskFiles, readTaskFile, scannedProject, stampOfTaskFile } from "@/lib/projects";
import { isOpenItem, type TaskItem, type TaskList } from "@/lib/readers";
import { isOpen, latestRun } from "@/lib/runs";
import { type Chief, readFact, writeFact } from "@/lib/store";
import { groupBy } from "@/lib/text";
import type { FollowedFile, Listing, ProjectScan } from "@/lib/types";
import { type Batch, changeOrder, inBatch } from "./change";
import { applyOrderEdit } from "./edit";
import { IMPORT_OF, type KnownOrder, type Matches, matchItems } from "./match-items";
import { listingsIn } from "./recurrence";
import { applyTriageAction } from "./triage";

const SHOWN_TITLES = 5;
const IN_STEP = { fresh: [], titles: [], ticked: [], problem: null };

/** What an item is called from one reading of its file to the next. */
export function keyOfItem({ draft }: TaskItem): string {
  return draft.fields.from ?? draft.slug;
}

/** A no to work that recurs holds for this time only. */
function keyOfRecurring(item: TaskItem, order: KnownOrder, listing: Listing): string {
  const hash = createHash("sha256").update(JSON.stringify([order.id, listing]));
  return `${keyOfItem(item)} ${hash.digest("base64url").slice(0, 8)}`;
}

export function followedFiles(chief: Chief, project: string): Record<string, FollowedFile> {
  return readFact(chief, "followed-files")?.[project] ?? {};
}

function save(chief: Chief, project: string, file: string, record: FollowedFile): void {
  const all = readFact(chief, "followed-files");
  writeFact(chief, "followed-files", { ...all, [project]: { ...all?.[project], [file]: record } });
}

function differences({ items }: TaskList, { orders: known, partOf, recurring }: Matches, declined: string[]) {
  const refused = new Set(declined);
  const listingOf = listingsIn(items);
  const keyOf = (item: TaskItem) => {
    const order = recurring.get(item);
    return order ? keyOfRecurring(item, order, listingOf(item)) : keyOfItem(item);
  };
  const fresh = items.filter(
    (item) => isOpenItem(item) && !known.has(item) && !partOf.has(item) && !refused.has(keyOf(item)),
  );
  const ticked = [...known].flatMap(([item, { id, closed }]) =>
    item.finished && closed !== "done" && !refused.has(id) ? id : [],
  );
  return {
    fresh: fresh.map(keyOf),
    titles: fresh.slice(0, SHOWN_TITLES).map(({ draft }) => draft.title),
    ticked,
    problem: null,
  };
}

/** After an import. What the owner left out is not offered again. */
export function followFile(
  chief: Chief,
  project: string,
  source: { file: string; stamp: string; list: TaskList },
  leftOut: TaskItem[],
): void {
  const { file, stamp, list } = source;
  const declined = [...new Set([...(followedFiles(chief, project)[file]?.declined ?? []), ...leftOut.map(keyOfItem)])];
  save(chief, project, file, {
    stamp,
    followed: true,
    declined,
    ...differences(list, matchItems(chief, project, list, file), declined),
  });
}

/** Has the next scan compare a project's files again, as their new items may have come in by another way. */
export function forgetComparisons(chief: Chief, project: string): void {
  for (const [file, record] of Object.entries(followedFiles(chief, project)))
    if (record.fresh.length > 0 || !record.followed) save(chief, project, file, { ...record, stamp: "" });
}

/** Reads the followed files that have changed, or whose orders have closed. An upload, or an import by 0.1.0, left only the name of its file. */
export function compareFollowedFiles(chief: Chief, scans: ProjectScan[]): void {
  const origins = chief.db
    .select({
      project: orders.project,
      origin: orders.origin,
      orders: count(),
      closed: count(orders.closed),
      closedAt: max(orders.closedAt),
    })
    .from(orders)
    .where(isNotNull(orders.imported))
    .groupBy(orders.project, orders.origin)
    .all();
  const byProject = groupBy(origins, ({ project }) => [project]);
  const followedBefore = readFact(chief, "followed-files");
  for (const { name: project, path } of scans) {
    const named = new Map(byProject.get(project)?.map((row) => [row.origin.slice(IMPORT_OF.length), row.orders]));
    if (!path || named.size === 0) continue;
    const records = followedBefore?.[project] ?? {};
    const closings =
      byProject
        .get(project)
        ?.flatMap(({ closed, closedAt }) => (closed > 0 ? `${closed}@${closedAt}` : []))
        .join() ?? "";
    const alike = [...named.keys(), ...findTaskFiles(path).filter((file) => named.has(basename(file)))];
    for (const file of new Set([
      ...Object.keys(records),
      ...alike.filter((each) => tryStat(join(path, each))?.isFile()),
    ])) {
      const stamp = stampOfTaskFile(path, file);
      if (stamp === records[file]?.stamp && closings === (records[file].closings ?? "")) continue;
      const list = tryReading(path, file);
      chief.write(() => {
        const { followed = false, declined = [] } = followedFiles(chief, project)[file] ?? {};
        const record = { stamp, closings, followed, declined, ...IN_STEP };
        if ("problem" in list)
          return save(chief, project, file, { ...record, problem: followed ? list.problem : null });
        const matches = matchItems(chief, project, list, file);
        const enough = named.has(file)
          ? 1
          : Math.max(1, Math.min(list.items.length, named.get(basename(file)) ?? 0) / 2);
        const isSource = followed || matches.orders.size >= enough;
        if (isSource) noteListings(chief, list, matches, file);
        save(
          chief,
          project,
          file,
          isSource ? { ...record, followed: true, ...differences(list, matches, declined) } : record,
        );
      });
    }
  }
}

/** 0.1.0 did not store where an item stood. From now on, its order can be told from work that recurs. */
function noteListings(chief: Chief, { format, items }: TaskList, matches: Matches, file: string): void {
  if (format === "orders") return;
  const listingOf = listingsIn(items);
  for (const [item, { id, origin, imported }] of matches.orders) {
    if (!imported || imported.listing || imported.fields.from || !isOpenItem(item)) continue;
    if (basename(origin.slice(IMPORT_OF.length)) !== basename(file)) continue;
    chief.db
      .update(orders)
      .set({ imported: { ...imported, listing: listingOf(item) } })
      .where(eq(orders.id, id))
      .run();
  }
}

function tryReading(repo: string, file: string): TaskList | { problem: string | null } {
  try {
    return readTaskFile(repo, file);
  } catch (error) {
    // It may only be missing on the branch that is checked out.
    return { problem: error instanceof ChiefError && error.code === "not-found" ? null : messageOf(error) };
  }
}

/** The owner's no to these items, by key, and to closing these orders, by id. Without either, to a problem. */
export function declineOffers(chief: Chief, project: string, file: string, keys: string[]): void {
  chief.write(() => {
    const record = followedFiles(chief, project)[file];
    if (!record) throw new ChiefError("not-found", `Chief does not follow ${file} in ${project}.`);
    const declined = new Set([...record.declined, ...keys]);
    const fresh = record.fresh.filter((key) => !declined.has(key));
    const titles = record.titles.filter((_, at) => !declined.has(record.fresh[at] ?? ""));
    const ticked = record.ticked.filter((id) => !declined.has(id));
    save(chief, project, file, { ...record, fresh, titles, ticked, declined: [...declined], problem: null });
  });
}

/** Drops orders whose item is ticked, as only evidence makes an order done. Returns the batch id that undoes it. */
export function closeTickedOrders(chief: Chief, project: string, file: string, ids: string[]): string {
  const repo = scannedProject(chief, project)?.path;
  if (!repo || !followedFiles(chief, project)[file])
    throw new ChiefError("not-found", `Chief does not follow ${file} in ${project}.`);
  const list = readTaskFile(repo, file);
  return inBatch(chief, chief.actor, (batch) => {
    const { ticked } = differences(list, matchItems(chief, project, list, file), []);
    for (const id of ids) {
      if (!ticked.includes(id))
        throw new ChiefError("stale", `${id} is no longer ticked in ${file}, so nothing was closed.`);
      const order = getOrder(chief, id);
      const run = latestRun(chief, order);
      if (run && isOpen(run))
        throw new ChiefError("stale", `${id} has a run under way, so nothing was closed. Stop that first.`);
      applyTriageAction(chief, batch, order, { verdict: "drop" });
    }
    releaseDependents(chief, batch, project, ids);
  });
}

/** An order would wait for ever for one that was dropped. */
function releaseDependents(chief: Chief, batch: Batch, project: string, closed: string[]): void {
  for (const order of chief.db
    .select()
    .from(orders)
    .where(and(eq(orders.project, project), isNull(orders.closed)))
    .all()) {
    const { after } = readTerms(order);
    const left = after.filter((id) => !closed.includes(id));
    if (left.length === after.length) continue;
    const names = left.map((id) => (id.startsWith(`${project}/`) ? id.slice(project.length + 1) : id));
    const edited = applyOrderEdit(chief, batch, order, { fields: { ...order.fields, after: names.join(", ") } });
    // The file asks for the same change, so the next import must not take it for the owner's.
    if (order.imported && JSON.stringify(order.imported.fields) === JSON.stringify(order.fields))
      changeOrder(chief, batch, edited, "imported", { imported: { ...order.imported, fields: edited.fields } });
  }
}
