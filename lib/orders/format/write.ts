import { ChiefError } from "@/lib/errors";
import type { OrderDraft } from "@/lib/types";
import { readField } from "./field-lines";
import { normalizeBody, normalizeTitle } from "./normalize";
import { escapeText, escapeValue } from "./quoting";

/** Markdown that `parseOrders` reads back to the same orders. A field without a value is left out. */
export function formatOrders(drafts: OrderDraft[], preamble = ""): string {
  const parts = [escapeText(normalizeBody(preamble)), ...drafts.map(formatOrder)].filter(Boolean);
  return parts.map((part) => `${part}\n`).join("\n");
}

function formatOrder(draft: OrderDraft): string {
  const fields = Object.entries(draft.fields).flatMap(([name, value]) => formatField(draft, name, value));
  // After the last known field, these would read as the start of the text.
  const likeProse = fields.filter((line) => readField(line)?.prose);
  return [
    `## ORDER ${draft.slug}`,
    `title: ${escapeValue(normalizeTitle(draft.title))}`,
    ...likeProse,
    `art: ${draft.art}`,
    `prio: ${draft.prio}`,
    ...fields.filter((line) => !likeProse.includes(line)),
    "",
    escapeText(normalizeBody(draft.body)),
  ]
    .join("\n")
    .trimEnd();
}

function formatField(draft: OrderDraft, name: string, value: string): string[] {
  if (readField(`${name}: x`)?.name !== name || ["title", "art", "prio"].includes(name)) {
    throw new ChiefError("invalid", `The order ${draft.slug} cannot have a field named "${name}".`);
  }
  const text = normalizeBody(value).trim();
  return text ? [`${name}: ${escapeValue(text)}`] : [];
}
