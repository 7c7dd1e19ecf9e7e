import { parseDocument } from "yaml";
import { meansFinished, plainText } from "@/lib/text";
import type { Block, Passage } from "./passages";
import { isList, readPair, type StatusEntry, type Topic, topicOf } from "./topics";

export function frontMatterEntries(matter: string): StatusEntry[] {
  let data: unknown;
  try {
    data = parseDocument(matter, { schema: "failsafe", uniqueKeys: false, logLevel: "silent" }).toJS();
  } catch {
    return [];
  }
  return Object.entries(data ?? {}).flatMap(([key, value]) => {
    const topic = topicOf(key.replace(/(?<=[a-z])(?=[A-Z])/g, " "));
    const texts = [value].flat().filter((text) => typeof text === "string");
    return topic ? texts.map((text) => ({ topic, text: plainText(text), listed: false })) : [];
  });
}

/** Gives each block the topic of its own label, or else of the heading over it. */
export function statusEntriesOf(blocks: Block[], outer: Topic | null = null): StatusEntry[] {
  const entries: StatusEntry[] = [];
  const headings: { level: number; topic: Topic | null }[] = [];
  let header: string[] = [];
  for (let at = 0; at < blocks.length; at++) {
    const block = blocks[at];
    if (block?.kind === "heading") {
      while ((headings.at(-1)?.level ?? 0) >= block.level) headings.pop();
      const text = plainText(block.text);
      const pair = readPair(text);
      const topic = topicOf(pair?.label ?? text);
      // "# Status" and "# Status: Shop" name the whole file.
      const isTitle = at === 0 && block.level === 1 && topic === "summary";
      if (topic && pair?.value && !isTitle) entries.push({ topic, text: pair.value, listed: false });
      const above = headings.at(-1)?.topic ?? null;
      const own = isTitle || topic === "meta" ? null : topic;
      headings.push({ level: block.level, topic: own ?? (isList(above) ? above : null) });
    }
    const section = headings.at(-1)?.topic ?? outer;
    if (block?.kind === "row") {
      if (block.header) header = block.cells;
      entries.push(...rowEntries(block.cells, header, section));
    }
    if (block?.kind === "passage") {
      const under = passagesUnder(block, blocks, at + 1);
      entries.push(...passageEntries(block, under, section));
      at += under.length;
    }
  }
  return entries;
}

function passageEntries(passage: Passage, under: Passage[], section: Topic | null): StatusEntry[] {
  const { text, listed } = passage;
  const pair = passage.label ? { label: text, value: "" } : readPair(text);
  const named = pair && topicOf(pair.label);
  // Among the next steps, "Version: bump it" is a step.
  const topic = isList(section) && listed && !isList(named) ? null : named;
  if (topic) return pair?.value ? [{ topic, text: pair.value, listed: false }] : statusEntriesOf(under, topic);

  const own = { topic: section, text, listed };
  if (!isList(section)) return [own, ...statusEntriesOf(under).filter((entry) => entry.topic || !listed)];
  if (passage.finished) return [];
  // "In this order:" only leads in to its list. What stands under an item is detail.
  return !listed && under.length > 0 ? statusEntriesOf(under, section) : [own];
}

/** What is nested under an item, or the list or paragraph that a label heads. */
function passagesUnder(top: Passage, blocks: Block[], start: number): Passage[] {
  const under: Passage[] = [];
  for (let at = start; at < blocks.length; at++) {
    const block = blocks[at];
    if (block?.kind !== "passage") break;
    const nested = block.indent > (top.listed ? top : (under[0] ?? block)).indent + 1;
    const headed = top.label && !top.listed && (block.listed || ((at === start || block.adjoins) && !block.label));
    if (!nested && !headed) break;
    under.push(block);
  }
  return under;
}

/** What one row of a table says. `header` is the table's first row, and may be this one. */
export function rowEntries(row: string[], header: string[], section: Topic | null): StatusEntry[] {
  const cells = row.map(plainText);
  const [first = "", second = ""] = cells;
  const columns = header.map((cell) => topicOf(plainText(cell)));

  // | Status | Next | Blockers |
  if (columns.some((topic) => topic !== "past" && isList(topic)) && columns.filter(Boolean).length > 1) {
    return row === header ? [] : cells.flatMap((cell, at) => (columns[at] ? entries(columns[at], cell) : []));
  }
  // | Status | Beta |, which may stand in the header for want of one.
  const named = topicOf(first);
  if (row === header)
    return named === "summary" && row.length === 2 && !COLUMN_NAME.test(second) ? entries(named, second) : [];
  if (named && !isList(section)) return entries(named, second);

  if (!isList(section)) return [{ topic: section, text: cells.filter(Boolean).join(": "), listed: true }];
  const task = cells.find((cell) => /\p{L}/u.test(cell) && !/^(high|medium|low|\p{L}{1,3}-?\d+)$/iu.test(cell));
  return task && !cells.some(meansFinished) ? entries(section, task) : [];
}

const COLUMN_NAME = /^(notes?|details?|count|meaning|description|items?|tasks?|features?|value)$/i;

function entries(topic: Topic | null, cell: string): StatusEntry[] {
  return cell.split(/<br ?\/?>/i).map((text) => ({ topic, text: text.trim(), listed: false }));
}
