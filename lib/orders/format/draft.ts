import { ChiefError } from "@/lib/errors";
import { clip } from "@/lib/text";
import { ARTS, type Fields, type OrderDraft, PRIOS } from "@/lib/types";
import type { FieldLine } from "./field-lines";
import { readName } from "./heading";
import { normalizeBody, normalizeTitle } from "./normalize";
import { slugInWords, slugify } from "./slug";

/** One order's part of a file. */
export interface OrderSection {
  line: number;
  name: string;
  fields: FieldLine[];
  body: string[];
  notes: string[];
}

export function toDraft(section: OrderSection): OrderDraft {
  const notes = [...section.notes];
  const given = new Map<string, Set<string>>();
  for (const { name, value } of section.fields) {
    if (value) given.getOrInsert(name, new Set()).add(value);
  }
  const art = choose("art", given.get("art"), ARTS, "dialog", notes);
  const prio = choose("prio", given.get("prio"), PRIOS, "medium", notes);
  given.delete("art");
  given.delete("prio");
  const all: Fields = Object.fromEntries([...given].map(([name, values]) => [name, join(name, [...values], notes)]));
  const { title, ...fields } = all;

  if (!section.name && !title) {
    throw new ChiefError("invalid", `The order on line ${section.line} has no name. Write it as "## ORDER my-order".`);
  }
  const named = section.name ? readName(section.name) : { slug: slugify(title ?? "") };
  return {
    slug: named.slug,
    title: normalizeTitle(title ?? named.title ?? "") || slugInWords(named.slug),
    body: normalizeBody(section.body.join("\n")),
    art,
    prio,
    fields,
    notes,
  };
}

function choose<T extends string>(
  name: string,
  written: Set<string> | undefined,
  choices: readonly T[],
  fallback: T,
  notes: string[],
): T {
  if (!written) return fallback;
  const values = new Set([...written].map((value) => value.toLowerCase().replace(/^(\*\*|[`"'*])(\w+)\1$/, "$2")));
  const choice = choices.find((known) => values.has(known));
  if (choice && values.size === 1) return choice;
  const why = values.size > 1 ? "is given more than once" : `is not one of ${choices.join(", ")}`;
  notes.push(`${name} ${why} (${quote([...written])}), so it was read as ${fallback}.`);
  return fallback;
}

function join(name: string, values: string[], notes: string[]): string {
  if (values.length === 1) return values.join("");
  if (name === "after" || name === "attach") {
    const ids = values.flatMap((value) => value.split(",")).map((id) => id.trim());
    return [...new Set(ids.filter(Boolean))].join(", ");
  }
  notes.push(`${name} is given more than once (${quote(values)}). Keep the one that you mean.`);
  return values.join(" | ");
}

function quote(values: string[]): string {
  return clip(values.map((value) => `"${value}"`).join(", "), 200);
}
