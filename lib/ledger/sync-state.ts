import { lstatSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { namesIn } from "@/lib/home";
import type { Chief } from "@/lib/store";
import { gitFolder, ordersFolder } from "./repo";

const blobs = z.record(z.string(), z.string());

const syncStateSchema = z.object({
  /** The last event that the files reflect. */
  event: z.object({ id: z.number(), at: z.number() }).nullable(),
  /** What Chief last left in each file. Anything else there is a hand edit. */
  written: blobs,
  /** What it was about to put there, in case it died on the way. Empty for a file that it meant to remove. */
  writing: blobs,
  /** `fileStatsOf` when all was committed. */
  looks: z.string(),
});

export type SyncState = z.infer<typeof syncStateSchema>;

// In the ledger's own repo, not the database: after a restore, Chief's newer files must not look like hand edits.
const syncStateFile = (chief: Chief) => join(gitFolder(chief), "chief.json");

export function readSyncState(chief: Chief): SyncState {
  try {
    return syncStateSchema.parse(JSON.parse(readFileSync(syncStateFile(chief), "utf8")));
  } catch {
    // Without it, whatever differs from the queue counts as a hand edit, which loses nothing.
    return { event: null, written: {}, writing: {}, looks: "unknown" };
  }
}

export function saveSyncState(chief: Chief, syncState: SyncState): void {
  writeFileSync(`${syncStateFile(chief)}.new`, JSON.stringify(syncState), { flush: true });
  renameSync(`${syncStateFile(chief)}.new`, syncStateFile(chief));
}

/** Changes whenever a file is touched, so that an idle ledger needs no git. */
export function fileStatsOf(chief: Chief): string {
  return namesIn(ordersFolder(chief))
    .filter((name) => name.endsWith(".md"))
    .map((name) => {
      const stats = lstatSync(join(ordersFolder(chief), name), { throwIfNoEntry: false });
      return [name, stats?.ino, stats?.size, stats?.ctimeMs].join("/");
    })
    .join("\n");
}
