import { mergeDraft } from "@/lib/display";
import type { Chief } from "@/lib/store";
import { checkDraft, splitKey } from "./kinds";
import { draftRow, draftsVersion, writeDraftRow } from "./store";

const TABS_REMEMBERED = 50;

export interface DraftSave {
  key: string;
  /** Null discards it. */
  value: unknown;
  /** The value that the edit began from, and the version of the drafts that the tab knew then. */
  base: unknown;
  seen: number;
  tab: string;
  /** Counts the tab's edits, which may arrive out of order, or twice. */
  count: number;
}

/** Stores a tab's edit. Returns whether words had to make way; those become a draft of their own. */
export function saveDraft(chief: Chief, { key, base, seen, tab, count, ...save }: DraftSave): boolean {
  const value = checkDraft(key, save.value);
  return chief.writeLightly(() => {
    const row = draftRow(chief, key);
    const earlier = row?.arrived ?? [];
    if (earlier.some((each) => each.tab === tab && each.count >= count)) return false;
    const arrived = [...earlier.filter((each) => each.tab !== tab), { tab, count }].slice(-TABS_REMEMBERED);
    const lost: string[] = [];
    if (row?.sent && row.sent.version > seen) {
      lost.push(...textsMissing(value, [base, row.sent.value]));
      writeDraftRow(chief, key, { value: row.value, savedBy: row.savedBy, arrived });
    } else {
      const merged = mergeDraft(base, value, row?.value ?? null, (theirs, mine) => {
        if (row?.savedBy?.tab !== tab) lost.push(...textsMissing(theirs, [base, mine]));
      });
      writeDraftRow(chief, key, { value: merged, savedBy: { tab }, arrived });
    }
    if (lost.length === 0 || splitKey(key).kind === "choices") return false;
    writeDraftRow(chief, `displaced:${draftsVersion(chief)}:${key}`, { value: lost.join("\n\n") });
    return true;
  });
}

function textsOf(value: unknown): string[] {
  if (typeof value === "string") return value.trim() ? [value.trim()] : [];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsOf) : [];
}

function textsMissing(value: unknown, from: unknown[]): string[] {
  const kept = textsOf(from);
  return textsOf(value).filter((text) => !kept.some((each) => each.includes(text)));
}
