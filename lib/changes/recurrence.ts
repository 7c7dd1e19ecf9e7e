import { createHash } from "node:crypto";
import type { Order } from "@/db";
import type { TaskItem } from "@/lib/readers";
import { groupBy } from "@/lib/text";
import type { Listing } from "@/lib/types";
import { headingKey, keysOfTicked, wordsKey } from "./item-keys";

/** Tells how each open item stands in its file. */
export function listingsIn(items: TaskItem[]): (item: TaskItem) => Listing {
  const ticked = groupBy(
    items.filter(({ finished }) => finished),
    ({ draft }) =>
      [...new Set(keysOfTicked(draft.title))].map((words) => `${words}/${sectionKey(draft.fields.section)}`),
  );
  return ({ draft, headings = [[]] }) => {
    // Under "Done", an item has lost its subject.
    const sections = new Set([sectionKey(draft.fields.section), ""]);
    const words = wordsKey(draft.title);
    return {
      under: [...new Set(headings.map((path) => path.map(shortKey).join("")))],
      ticked: [...sections].reduce((sum, section) => sum + (ticked.get(`${words}/${section}`)?.length ?? 0), 0),
    };
  };
}

const sectionKey = (section = "") => headingKey(section);

/** A heading may be a paragraph long, and is stored with each order under it. */
function shortKey(heading: string): string {
  const key = headingKey(heading);
  return `${key.length > 60 ? createHash("sha256").update(key).digest("base64url") : key}/`;
}

/**
 * Whether an open item may be the work of a closed order once more, and not the line that the order was made from: it
 * stands under another heading, or that line has been ticked. Of an order of 0.1.0 only the subject is known.
 */
export function mayRecur(
  { closed, imported }: Pick<Order, "closed" | "imported">,
  item: TaskItem,
  now: Listing,
): boolean {
  if (!closed) return false;
  if (!imported) return true;
  const { listing, fields } = imported;
  if (now.ticked > (listing?.ticked ?? 0)) return true;
  if (listing) {
    const before = new Set(listing.under);
    return now.under.some((path) => !before.has(path));
  }
  const [before, section] = [sectionKey(fields.section), sectionKey(item.draft.fields.section)];
  return (
    !` ${before} `.includes(` ${section} `) && !` ${section} `.includes(` ${before} `) && Boolean(before && section)
  );
}

/** The same for a step of a closed group, or a group of closed steps: one of the two stands right under the other. */
export function mayRecurAsPart({ closed, imported }: Pick<Order, "closed" | "imported">, now: Listing): boolean {
  const isNested = (path: string) => now.under.some((other) => other.startsWith(path) || path.startsWith(other));
  return closed !== null && imported?.listing !== undefined && !imported.listing.under.some(isNested);
}
