import { lstatSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { namesIn } from "@/lib/home";
import type { Chief } from "@/lib/store";
import { gitFolder, ordersFolder } from "./repo";

const blobs = z.record(z.string(), z.string());

const memorySchema = z.object({
  /** The last event that the files reflect. */
  event: z.object({ id: z.number(), at: z.number() }).nullable(),
  /** What Chief last left in each file. Anything else there is a hand edit. */
  written: blobs,
  /** What it was about to put there, in case it died on the way. Empty for a file that it meant to remove. */
  writing: blobs,
  /** `looksOf` when all was committed. */
  looks: z.string(),
});

export type Memory = z.infer<typeof memorySchema>;

// In the ledger's own repo, not the database: after a restore, Chief's newer files must not look like hand edits.
const memoryFile = (chief: Chief) => join(gitFolder(chief), "chief.json");

export function readMemory(chief: Chief): Memory {
  try {
    return memorySchema.parse(JSON.parse(readFileSync(memoryFile(chief), "utf8")));
  } catch {
    // Without it, whatever differs from the queue counts as a hand edit, which loses nothing.
    return { event: null, written: {}, writing: {}, looks: "unknown" };
  }
}

export function saveMemory(chief: Chief, memory: Memory): void {
  writeFileSync(`${memoryFile(chief)}.new`, JSON.stringify(memory), { flush: true });
  renameSync(`${memoryFile(chief)}.new`, memoryFile(chief));
}

/** Changes whenever a file is touched, so that an idle ledger needs no git. */
export function looksOf(chief: Chief): string {
  return namesIn(ordersFolder(chief))
    .filter((name) => name.endsWith(".md"))
    .map((name) => {
      const stats = lstatSync(join(ordersFolder(chief), name), { throwIfNoEntry: false });
      return [name, stats?.ino, stats?.size, stats?.ctimeMs].join("/");
    })
    .join("\n");
}
