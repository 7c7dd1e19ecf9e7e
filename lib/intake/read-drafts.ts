import { ChiefError } from "@/lib/errors";
import { checkFileSize } from "@/lib/home";
import { hasOrders, parseOrders } from "@/lib/orders";
import type { OrderDraft } from "@/lib/types";
import { parseTodo } from "./todo";

export const MAX_IMPORT_BYTES = 8 * 1024 * 1024;
/** With the size alone, a log of short lines would take seconds to refuse. */
const MAX_IMPORT_LINES = 200_000;
const MAX_IMPORT_ORDERS = 20_000;

export interface Drafts {
  format: "orders" | "todo";
  drafts: OrderDraft[];
  /** Finished items of a to-do list. */
  skipped: number;
}

/** Reads ORDER blocks if the text has any, else a to-do list. */
export function readDrafts(text: string): Drafts {
  checkFileSize("The text", Buffer.byteLength(text), MAX_IMPORT_BYTES);
  checkCount(text.split(/\r\n?|\n/, MAX_IMPORT_LINES + 1).length, MAX_IMPORT_LINES, "lines");
  const result: Drafts = hasOrders(text)
    ? { format: "orders", drafts: parseOrders(text), skipped: 0 }
    : { format: "todo", ...parseTodo(text) };
  checkCount(result.drafts.length, MAX_IMPORT_ORDERS, "orders");
  return result;
}

function checkCount(found: number, most: number, what: string): void {
  if (found <= most) return;
  throw new ChiefError("invalid", `The text is over the limit of ${most.toLocaleString("en")} ${what}. Split it.`);
}
