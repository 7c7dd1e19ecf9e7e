import { normalizeTitle } from "./normalize";
import { readSlug, slugify } from "./slug";

export interface Heading {
  level: number;
  /** `ORDER` in capitals, which no ordinary heading has. */
  capitals: boolean;
  /** One word, or a colon: not a phrase like "Order of operations". */
  named: boolean;
  name: string;
}

const HEADING = /^[ \u00A0]{0,3}(#{1,6})\s*[*_]{0,2}(order)[*_]{0,2}(?:\s*([:：])|\s|$)(.*)$/i;

/** A line that could start an order. Whether it does also depends on what is around it. */
export function readHeading(line: string): Heading | null {
  const match = HEADING.exec(line);
  if (!match) return null;
  const [, marks = "", word, colon, rest = ""] = match;
  const name = normalizeTitle(rest)
    .replace(/ #+$/, "")
    .replace(/^\*\* ?|\*\*$|^[-–—] /g, "");
  return {
    level: marks.length,
    capitals: word === "ORDER",
    named: colon !== undefined || /^[^\s:]+(:|$)/.test(name),
    name,
  };
}

/** `slug`, `slug: A title` or just `A title`. */
export function readName(name: string): { slug: string; title?: string } {
  const [, slug = "", title] = /^(\S+?)(?:(?:: |：| [-–—] )(.+))?$/.exec(name) ?? [];
  if (!slug) return { slug: slugify(name), title: name };
  return { slug: readSlug(slug.replace(/^[`"]|[`"]$/g, "")), title: title?.trim() };
}
