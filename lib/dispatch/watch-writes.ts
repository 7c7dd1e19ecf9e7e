import { max } from "drizzle-orm";
import { events, pendingActions, requests } from "@/db";
import { draftsVersion } from "@/lib/drafts";
import { type Chief, dataVersion } from "@/lib/store";
import { SECOND } from "@/lib/text";

const TYPING_WAIT = 15 * SECOND;

/**
 * Returns a function that says whether another process has written something to look at. SQLite tells only that it wrote.
 * Where a draft has changed and nothing that the owner's acts leave behind, that was most likely typing, and the look waits.
 */
export function watchWrites(chief: Chief): () => boolean {
  const acts = () =>
    JSON.stringify(
      [events, requests, pendingActions].map((table) =>
        chief.db
          .select({ last: max(table.id) })
          .from(table)
          .get(),
      ),
    );
  const read = () => ({ data: dataVersion(chief), drafts: draftsVersion(chief), acts: acts() });
  let seen = read();
  let typingSince: number | null = null;
  return () => {
    if (seen.data !== dataVersion(chief)) {
      const before = seen;
      seen = read();
      const typed = seen.drafts !== before.drafts && seen.acts === before.acts;
      typingSince = typed ? (typingSince ?? chief.now()) : null;
      if (!typed) return true;
    }
    if (typingSince === null || Math.abs(chief.now() - typingSince) < TYPING_WAIT) return false;
    typingSince = null;
    return true;
  };
}
