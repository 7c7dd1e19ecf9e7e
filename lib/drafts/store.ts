import { and, eq, gt, isNotNull, isNull, lt, max } from "drizzle-orm";
import { drafts } from "@/db";
import { type Chief, prepared } from "@/lib/store";
import { type DraftChanges, type DraftKey, isSettingsDraft } from "@/lib/types";
import { type KnownDraft, splitKey } from "./kinds";
import { seal, unseal } from "./seal";

export type DraftRow = typeof drafts.$inferSelect;

const latest = prepared((db) =>
  db
    .select({ version: max(drafts.version) })
    .from(drafts)
    .prepare(),
);

/** Grows by one with each write of a draft. */
export function draftsVersion(chief: Chief): number {
  return latest(chief).get()?.version ?? 0;
}

export function draftRow(chief: Chief, key: string): DraftRow | undefined {
  const row = chief.db.select().from(drafts).where(eq(drafts.key, key)).get();
  const sent = row?.sent && { ...row.sent, value: openValue(chief, key, row.sent.value) };
  return row && { ...row, value: openValue(chief, key, row.value), sent: sent ?? null };
}

function openValue(chief: Chief, key: string, stored: unknown): unknown {
  return isSettingsDraft(key) ? unseal(chief.home, stored) : stored;
}

export function writeDraftRow(chief: Chief, key: string, change: Pick<DraftRow, "value"> & Partial<DraftRow>): void {
  const { value, sent } = change;
  const sealed = {
    value: seal(chief.home, key, value),
    ...(sent && { sent: { ...sent, value: seal(chief.home, key, sent.value) } }),
  };
  const set = { savedBy: null, ...change, ...sealed, version: draftsVersion(chief) + 1, at: chief.now() };
  chief.db
    .insert(drafts)
    .values({ ...set, key })
    .onConflictDoUpdate({ target: drafts.key, set })
    .run();
}

export function readDraft<Value>(chief: Chief, key: DraftKey<Value>): Value | null {
  return (draftRow(chief, key)?.value ?? null) as Value | null;
}

/** Call it inside the transaction that sends the draft. */
export function clearDraft(chief: Chief, key: DraftKey<unknown>): void {
  const value = readDraft(chief, key);
  if (value !== null) writeDraftRow(chief, key, { value: null, sent: { value, version: draftsVersion(chief) + 1 } });
}

/** The same, unless the draft says something other than what is sent: a script's request is not the owner's draft. */
export function clearDraftIf<Value>(
  chief: Chief,
  key: DraftKey<Value>,
  isSent: (draft: NonNullable<Value>) => boolean,
): void {
  chief.write(() => {
    const draft = readDraft(chief, key);
    if (draft != null && isSent(draft)) clearDraft(chief, key);
  });
}

/** Oldest first. */
export function listDrafts(chief: Chief) {
  const rows = chief.db.select().from(drafts).where(isNotNull(drafts.value)).orderBy(drafts.version).all();
  return rows.flatMap(({ key, at, ...row }) => {
    const value = openValue(chief, key, row.value);
    if (value === null) return [];
    return { key, at, ...splitKey(key), value } as KnownDraft & { key: string; at: number; subject: string };
  });
}

/** Deletes the rows of drafts that went long ago. The newest stays, as it holds the version. */
export function pruneDrafts(chief: Chief, before: number): void {
  chief.db
    .delete(drafts)
    .where(and(isNull(drafts.value), lt(drafts.at, before), lt(drafts.version, draftsVersion(chief))))
    .run();
}

/** What a tab that knows `since` lacks. From 0, that is every draft there is. */
export function draftsSince(chief: Chief, since: number): DraftChanges {
  const version = draftsVersion(chief);
  if (since > version) return { ...draftsSince(chief, 0), restored: true };
  const rows = chief.db
    .select({ key: drafts.key, value: drafts.value })
    .from(drafts)
    .where(and(gt(drafts.version, since), since === 0 ? isNotNull(drafts.value) : undefined))
    .all();
  const values = rows.map(({ key, value }) => [key, openValue(chief, key, value)]);
  return { version, values: Object.fromEntries(since ? values : values.filter(([, value]) => value !== null)) };
}
