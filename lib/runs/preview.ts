import type { Run } from "@/db";
import type { JournalEntry, Preview } from "@/lib/types";

export interface PreviewEvidence {
  preview: Preview;
  summary: string;
  /** What the app printed, where something failed. */
  output?: string;
}

/** The preview of the change as it is now, with the entry that holds it. Null if none was made. */
export function previewOf(
  journal: JournalEntry[],
  { head }: Pick<Run, "head">,
): (PreviewEvidence & { entry: number }) | null {
  for (const { id, outcome, head: pictured } of journal.toReversed()) {
    if (outcome?.kind !== "pass" && outcome?.kind !== "skipped") continue;
    const { preview, summary = "", output } = outcome;
    if (preview && pictured?.patch === head?.patch) return { entry: id, preview, summary, output };
  }
  return null;
}
