import { parseOrders } from "@/lib/orders";
import type { LedgerChange, OrderContent } from "@/lib/types";

const PARTS = ["title", "body", "art", "prio", "fields"] as const;

/** The parts that `a` holds and in which `b` differs. The order of fields is no difference. */
export function differingParts(a: Partial<OrderContent>, b: Partial<OrderContent>): (keyof OrderContent)[] {
  const canonical = (value: OrderContent[keyof OrderContent] | undefined) =>
    JSON.stringify(typeof value === "object" ? Object.entries(value).sort() : value);
  return PARTS.filter((part) => part in a && canonical(a[part]) !== canonical(b[part]));
}

/** What an edit of a ledger file does to its orders. Throws if the edited text cannot be read. */
export function changesBetween(before: string, after: string): LedgerChange[] {
  const old = new Map(parseOrders(before).map((draft) => [draft.slug, draft]));
  const changes = parseOrders(after).flatMap((draft): LedgerChange[] => {
    const { slug } = draft;
    const was = old.get(slug);
    old.delete(slug);
    if (!was) return [{ do: "add", slug, draft }];
    const parts = differingParts(was, draft);
    const pick = (from: OrderContent) => Object.fromEntries(parts.map((part) => [part, from[part]]));
    return parts.length > 0 ? [{ do: "edit", slug, before: pick(was), after: pick(draft) }] : [];
  });
  return [...changes, ...[...old.keys()].map((slug): LedgerChange => ({ do: "drop", slug }))];
}
