import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { ChiefError } from "@/lib/errors";
import { normalizeBody, normalizeLines, normalizeTitle, slugify } from "@/lib/orders";
import { isInside, noteFiles } from "@/lib/projects";
import { classifyLines, clip, type MarkdownLine, meansNothing, plainText } from "@/lib/text";
import type { OrderDraft } from "@/lib/types";
import { itemsOf, listStyleOf, TODO_WORD, type TodoItem } from "./todo-list/items";
import { sectionsOf } from "./todo-list/sections";

const MAX_TITLE = 120;

/** The open items of a to-do list as dialog orders, and how many finished ones were left out. */
export function parseTodo(text: string): { drafts: OrderDraft[]; skipped: number } {
  const lines = classifyLines(normalizeLines(text));
  refuseOpenBlock(lines.at(-1));
  const shape = listStyleOf(lines);
  const items = sectionsOf(lines)
    .flatMap((section) => itemsOf(section, shape))
    .map((item) => ({ ...item, words: normalizeTitle(plainText(item.text.replace(TODO_WORD, ""))) }))
    .filter(({ words }) => !meansNothing(words));

  const open = new Map<string, { item: (typeof items)[number]; bodies: string[] }>();
  for (const item of items.filter(({ finished }) => !finished)) {
    const identity = [...item.subjects, item.words.replace(/\.$/, "")].join("\n").toLowerCase();
    const entry = open.get(identity) ?? { item, bodies: [] };
    entry.bodies.push(bodyOf(item, item.words));
    open.set(identity, entry);
  }

  const slugs = new Set<string>();
  const drafts = [...open].map(([identity, { item, bodies }]): OrderDraft => {
    const slug = slugFor(item.words, identity, slugs);
    slugs.add(slug);
    return {
      slug,
      title: normalizeTitle(clip(item.words, MAX_TITLE)),
      body: [...new Set(bodies.filter(Boolean))].join("\n\n"),
      art: "dialog",
      prio: "medium",
      fields: item.subjects.length > 0 ? { section: clip(item.subjects.join(" / "), MAX_TITLE) } : {},
      notes: bodies.length > 1 ? ["The list has this item more than once. They were read as one order."] : [],
    };
  });
  return { drafts, skipped: items.filter(({ finished }) => finished).length };
}

/** The to-do files of a repo, relative to it. */
export function findTodoFiles(repo: string): string[] {
  const files = noteFiles(repo, /^(to-?dos?|tasks|backlog|orders|next[-_]steps)(\.(md|markdown|txt))?$/i);
  return files.filter((file) => isInside(repo, file) && isFilled(join(repo, file)));
}

function isFilled(path: string): boolean {
  try {
    const stat = statSync(path);
    return stat.isFile() && stat.size > 0;
  } catch {
    return false;
  }
}

/**
 * The slug depends on the item alone, never on its place or its neighbours, so a later import finds it again.
 * Where the words of the slug are not the whole item ("C++", "C#"), a hash of the whole follows them.
 */
function slugFor(words: string, identity: string, taken: Set<string>): string {
  const slug = slugify(words);
  if (slug.replaceAll("-", " ") === identity && !taken.has(slug)) return slug;
  const hash = createHash("sha256").update(identity).digest().readBigUInt64BE().toString(36);
  const short = `${slug}-${hash.slice(-6)}`;
  return taken.has(short) ? `${slug}-${hash}` : short;
}

function bodyOf({ text, details }: TodoItem, words: string): string {
  const indent = details.reduce((least, line) => (line.raw ? Math.min(least, line.indent) : least), 1000);
  const margin = new RegExp(`^ {0,${indent}}`, "gm");
  const lines = details.map(({ raw }) =>
    raw.replace(/^\t+/gm, (tabs) => "    ".repeat(tabs.length)).replace(margin, ""),
  );
  // The title has no room for all of a long line, nor for a link's address.
  const opening = words.length > MAX_TITLE || text.includes("](") ? [text] : [];
  return normalizeBody([...opening, ...lines].join("\n"));
}

function refuseOpenBlock(last: MarkdownLine | undefined): void {
  if (last?.kind !== "code" || last.closed || !/\n\s*([-*+] |\d+\. |\[.?\])/.test(last.raw)) return;
  throw new ChiefError(
    "invalid",
    `The code fence or comment on line ${last.number} is not closed, and hides the items after it. Close it and try again.`,
  );
}
