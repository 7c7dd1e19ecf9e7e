import type { OrderDraft } from "./orders";

export type Content = Omit<OrderDraft, "slug" | "notes">;

/** What a hand edit did to one order. An edit holds only the parts that differ. */
export type LedgerChange =
  | { do: "add"; slug: string; draft: OrderDraft }
  | { do: "edit"; slug: string; before: Partial<Content>; after: Partial<Content> }
  | { do: "drop"; slug: string };
