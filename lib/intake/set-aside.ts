import { lstatSync } from "node:fs";
import { basename, join } from "node:path";
import { eq } from "drizzle-orm";
import { rejects } from "@/db";
import { ChiefError } from "@/lib/errors";
import { moveFile, namesIn } from "@/lib/home";
import type { Chief } from "@/lib/store";
import { setAsideFolder, stemOf } from "./mailbox";

/** Moves a mailbox file out of the others' way. The reason is saved first, so that no file lies there unreported. */
export function setAsideProposal(chief: Chief, path: string, reason: string): void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  // Another process has taken it in the meantime.
  if (!stats) return;
  const stamp = `${Math.round(stats.mtimeMs).toString(16).padStart(12, "0")}.json`;
  const file = `${stemOf(basename(path).replace(/^\.|\.partial$/g, ""))}.${stamp}`;
  const row = { file, reason: reason.replaceAll(path, "the file").replace(/^t/, "T"), at: chief.now() };
  chief.db.insert(rejects).values(row).onConflictDoNothing().run();
  moveFile(path, join(setAsideFolder(chief.home), file));
}

/** The files that still lie there, and that the owner has not dismissed. */
export function listSetAside(chief: Chief) {
  const rows = chief.db.select().from(rejects).where(eq(rejects.dismissed, false)).orderBy(rejects.at).all();
  const present = new Set(rows.length > 0 ? namesIn(setAsideFolder(chief.home)) : []);
  return rows
    .filter(({ file }) => present.has(file))
    .map(({ dismissed: _, ...row }) => ({ ...row, path: join(setAsideFolder(chief.home), row.file) }));
}

/** A sentence for each file that the CLI has not mentioned yet. Each is handed out once. */
export function reportSetAside(chief: Chief): string[] {
  return listSetAside(chief)
    .filter(({ reported }) => !reported)
    .map(({ file, path, reason }) => {
      chief.db.update(rejects).set({ reported: true }).where(eq(rejects.file, file)).run();
      return `A mailbox file was set aside as ${path}. ${reason} The Inbox can try it again.`;
    });
}

/** `retry` puts the file back into the mailbox; `dismiss` leaves it where it is and stops showing it. */
export function resolveSetAside(chief: Chief, file: string, action: "retry" | "dismiss"): void {
  const found = listSetAside(chief).find((row) => row.file === file);
  if (!found) throw new ChiefError("stale", "That file is no longer set aside.");
  if (action === "dismiss") chief.db.update(rejects).set({ dismissed: true }).where(eq(rejects.file, file)).run();
  else {
    chief.write(() => {
      moveFile(found.path, join(chief.home.mailbox, file));
      chief.db.delete(rejects).where(eq(rejects.file, file)).run();
    });
  }
}
