import type { Chief } from "@/lib/chief";
import { takeInMailbox } from "@/lib/intake/take-in";

/** What keeps the world outside the database current. Run by the daemon after changes, and by commands before they end. */
export async function runErrands(chief: Chief, _warn: (message: string) => void): Promise<void> {
  takeInMailbox(chief);
}
