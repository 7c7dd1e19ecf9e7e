import { createHash } from "node:crypto";
import { normalizeBody, normalizeTitle, slugify } from "@/lib/orders";
import { clip } from "@/lib/text";
import type { Fields, Prio } from "@/lib/types";
import { meansNothing } from "../progress";
import { withOwnIds } from "./shared-ids";
import type { TaskItem } from "./types";

export const MAX_TITLE = 120;

/** Why a line in a section that describes an item is passed over. */
export const IN_ITS_ITEM = "in the text of the item that it belongs to";

/** An item of a file that gives its items no lasting ids. */
export interface Listed {
  /** Its first line, as plain text. */
  words: string;
  /** The rest of its sentence, where that line wraps. It completes the title, and is no part of what the item is known by. */
  wrapsOnto?: string;
  /** That line as it was written. */
  text: string;
  body: string;
  /** That line and those nested under it, where `body` has more or less than these. */
  written?: string;
  /** It has a box. */
  boxed?: boolean;
  /** The headings, labels and parent items that say what it is about. */
  subjects: string[];
  /** Everything that it stands under, from the title down. */
  headings?: string[];
  finished: boolean;
  passedOver: string | null;
  doubt?: string;
  /** A lesser doubt, which leaves it ticked. */
  caution?: string;
  /** Its mark or its place shows that it is open work. */
  evident?: boolean;
  prio?: Prio;
  fields?: Fields;
  id?: string;
  needs?: string[];
}

/**
 * An item is known by its words and its subjects. One that is listed twice is one order, with the text of both.
 * In a file that `describes` things, as a roadmap does, a plain item may only name a feature.
 */
export function itemsOfListed(listed: Listed[], describes = false): TaskItem[] {
  const standing = ({ finished, passedOver }: Listed) => (finished ? 2 : passedOver === null ? 0 : 1);
  const named = listed
    .map((item) => ({ ...item, words: normalizeTitle(item.words) }))
    .filter(({ words }) => !meansNothing(words));
  const groups = new Map<string, { first: Listed; identity: string; bodies: string[]; headings: string[][] }>();
  for (const [at, item] of named.entries()) {
    const identity = [item.fields?.spec ?? [], ...item.subjects, item.words.replace(/\.$/, "")]
      .flat()
      .join("\n")
      .toLowerCase();
    const key = standing(item) === 0 ? identity : `\0${at}`;
    const group = groups.get(key) ?? { first: item, identity, bodies: [], headings: [] };
    group.bodies.push(bodyOf(item));
    group.headings.push(item.headings ?? []);
    groups.set(key, group);
  }

  // Open items choose their slugs first, so that no note or finished item changes them.
  const taken = new Set<string>();
  const slugs = new Map<Listed, string>();
  for (const { first, identity } of [...groups.values()].sort((a, b) => standing(a.first) - standing(b.first))) {
    const slug = slugFor(first.words, identity, taken);
    taken.add(slug);
    slugs.set(first, slug);
  }
  const items = [...groups.values()].map((group) => ({ ...group, id: group.first.id, needs: group.first.needs }));
  return withOwnIds(items, ({ identity }) => identity).map(({ first, bodies, headings, id, needs }): TaskItem => {
    const { words, wrapsOnto, subjects, doubt, caution, finished, passedOver } = first;
    const repeated = bodies.length > 1 ? ["The list has this item more than once. They were read as one order."] : [];
    const unmarked = standing(first) === 0 && doubt === undefined && !first.evident;
    return {
      draft: {
        slug: slugs.get(first) ?? "",
        title: normalizeTitle(clip(wrapsOnto ? `${words} ${wrapsOnto}` : words, MAX_TITLE)),
        body: [...new Set(bodies.filter(Boolean))].join("\n\n"),
        art: "dialog",
        prio: first.prio ?? "medium",
        fields: { ...(subjects.length > 0 && { section: clip(subjects.join(" / "), MAX_TITLE) }), ...first.fields },
        notes: repeated.concat(doubt ?? caution ?? []),
      },
      finished,
      passedOver: finished ? null : passedOver,
      guess: doubt !== undefined,
      unmarked,
      unsure: unmarked && describes,
      headings,
      written: first.written ?? `${first.text}\n${first.body}`,
      id: id ?? null,
      needs: needs ?? [],
    };
  });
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

function bodyOf({ text, words, wrapsOnto, body }: Listed): string {
  // The title has no room for all of a long line, nor for a link's address, and the text must not open mid-sentence.
  return normalizeBody(wrapsOnto || words.length > MAX_TITLE || text.includes("](") ? `${text}\n${body}` : body);
}
