import { messageOf } from "@/lib/errors";
import { type Chief, writeFact } from "@/lib/store";
import { listOf } from "@/lib/text";
import { syncLedger } from "./sync";

/** Brings the ledger up to date, and returns what the owner should be told. A failure costs no order anything. */
export async function keepLedger(chief: Chief, signal: AbortSignal): Promise<string | null> {
  try {
    const edited = await syncLedger(chief, signal);
    writeFact(chief, "ledger-problem", null);
    if (edited.length === 0) return null;
    return `A hand edit of the ledger's ${listOf(edited)} is kept in its history. Apply or discard it in the Inbox.`;
  } catch (error) {
    signal.throwIfAborted();
    const problem = `The ledger is behind; the orders themselves are safe. ${messageOf(error)}`;
    writeFact(chief, "ledger-problem", problem);
    return problem;
  }
}
