import { parseDocument } from "yaml";
import { isFinished, meansFinished } from "@/lib/text/list-words";
import { type Line, plainText } from "@/lib/text/markdown";
import { readPair, type Topic, topicOf } from "./topics";

/** A paragraph, a list item or a table row, and what the heading or label over it says that it is. */
export interface Entry {
  topic: Topic | null;
  text: string;
  /** Given as "Status: …", not merely under such a heading. */
  labelled: boolean;
  listed: boolean;
}

export function frontMatterEntries(matter: string): Entry[] {
  let data: unknown;
  try {
    data = parseDocument(matter, { schema: "failsafe", uniqueKeys: false }).toJS();
  } catch {
    return [];
  }
  return Object.entries(data ?? {}).flatMap(([key, value]) => {
    const topic = topicOf(key.replace(/(?<=[a-z])(?=[A-Z])/g, " "));
    const texts = [value].flat().filter((text) => typeof text === "string");
    return topic ? texts.map((text) => ({ topic, text: plainText(text), labelled: true, listed: false })) : [];
  });
}

export function entriesOf(lines: Line[]): Entry[] {
  const entries: Entry[] = [];
  const headings: { level: number; topic: Topic | null }[] = [];
  /** A line such as "Next:" heads what follows it, like a heading. */
  let label: { topic: Topic | null; indent: number; used: boolean } | undefined;
  /** The entry that a wrapped line goes on with. */
  let open: Entry | undefined;
  /** Deeper lines are details of the item above. */
  let itemIndent = Infinity;
  let columns: (Topic | null)[] = [];
  let previous: Line | undefined;

  const add = (topic: Topic | null, text: string, labelled: boolean, listed = false) => {
    open = { topic, text, labelled, listed };
    entries.push(open);
  };

  for (const line of lines) {
    const afterGap = previous?.kind === "blank";
    previous = line;
    if (line.kind === "blank" || line.kind === "code") {
      open = undefined;
      continue;
    }
    if (line.kind === "heading") {
      while ((headings.at(-1)?.level ?? 0) >= line.level) headings.pop();
      const text = plainText(line.text);
      const pair = readPair(text);
      const topic = topicOf(pair?.label ?? text);
      // "# Status" and "# Status: Shop" name the whole file.
      const isTitle = line.level === 1 && entries.length === 0 && topic === "summary";
      if (topic && pair?.value && !isTitle) add(topic, pair.value, true);
      const above = headings.at(-1)?.topic ?? null;
      const inherited = above === "summary" ? null : above;
      headings.push({ level: line.level, topic: isTitle || topic === "meta" ? null : (topic ?? inherited) });
      [label, open, itemIndent] = [undefined, undefined, Infinity];
      continue;
    }

    const endsList = line.kind === "item" ? line.indent <= (label?.indent ?? -1) : line.kind === "text" && afterGap;
    if (label && endsList && (label.used || label.indent >= 0)) label = undefined;
    const section = label ? label.topic : (headings.at(-1)?.topic ?? null);
    if (label) label.used = true;

    if (line.kind === "row") {
      const cells = line.cells.map(plainText);
      if (line.header) columns = cells.map(topicOf);
      entries.push(...rowEntries(cells, line.header, columns, section));
      open = undefined;
      continue;
    }

    const text = plainText(
      line.text.replace(/^(>\s*)+(\[!\w+\])?|<\/?(p|div|br|img|a|b|sub|details|summary|h\d)\b[^<>]*>/g, ""),
    );
    const listed = line.kind === "item";
    const pair =
      readPair(text) ?? (/^\*\*[^*]+\*\*$/.test(line.text) || !(listed || open) ? { label: text, value: "" } : null);
    const named = pair && topicOf(pair.label);
    const inList = section === "next" || section === "blockers" || section === "owner" || section === "past";
    if (line.indent > itemIndent + 1 && inList) {
      if (listed) open = undefined;
      else if (open) open.text += ` ${text}`;
    } else if (pair && named && !(inList && listed && (named === "summary" || named === "meta"))) {
      itemIndent = Infinity;
      if (pair.value) add(named, pair.value, true);
      if (!pair.value || named === "meta") open = undefined;
      label = pair.value ? undefined : { topic: named, indent: listed ? line.indent + 1 : -1, used: false };
    } else if (!listed && label?.used && !open && text.endsWith(":") && itemIndent !== Infinity) {
      label = undefined;
    } else if (
      !listed &&
      open &&
      !(inList && !open.listed && /^\p{Lu}/u.test(text)) &&
      !/^\*\*[^*]+(:\*\*|\*\*:)/.test(line.text)
    ) {
      open.text += ` ${text}`;
    } else if (text) {
      itemIndent = listed ? line.indent : Infinity;
      add(inList && isFinished(line) && listed ? "past" : section, text, false, listed);
    }
  }
  return entries;
}

function rowEntries(cells: string[], header: boolean, columns: (Topic | null)[], section: Topic | null): Entry[] {
  const entry = (topic: Topic | null, text: string, labelled: boolean) =>
    text.split(/<br ?\/?>/i).map((part) => ({ topic, text: part.trim(), labelled, listed: !labelled }));
  const [first = "", second = ""] = cells;
  const across = columns.filter((topic) => topic && topic !== "meta").length > 1;
  const named = topicOf(first);
  if (
    named &&
    !across &&
    (!header ||
      (cells.length === 2 &&
        !section &&
        named === "summary" &&
        !/^(notes?|details?|count|meaning|description)$/i.test(second)))
  ) {
    return entry(named, second, true);
  }
  if (header) return [];
  if (across) return cells.flatMap((cell, at) => (columns[at] ? entry(columns[at], cell, true) : []));
  if (section && section !== "summary") {
    const text = cells.find((cell) => /\p{L}/u.test(cell) && !/^(p\d|high|medium|low|\p{L}-?\d+)$/iu.test(cell));
    return text && !cells.some(meansFinished) ? entry(section, text, false) : [];
  }
  return entry(section, cells.filter(Boolean).join(": "), false);
}
