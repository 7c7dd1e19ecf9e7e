import { parseDocument } from "yaml";
import { plainText } from "@/lib/text";
import type { Block, Passage } from "./passages";
import { rowEntries } from "./table";
import { type Entry, isList, readPair, type Topic, topicOf } from "./topics";

export function frontMatterEntries(matter: string): Entry[] {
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
export function entriesOf(blocks: Block[], outer: Topic | null = null): Entry[] {
  const entries: Entry[] = [];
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

function passageEntries(passage: Passage, under: Passage[], section: Topic | null): Entry[] {
  const { text, listed } = passage;
  const pair = passage.label ? { label: text, value: "" } : readPair(text);
  const named = pair && topicOf(pair.label);
  // Among the next steps, "Version: bump it" is a step.
  const topic = isList(section) && listed && !isList(named) ? null : named;
  if (topic) return pair?.value ? [{ topic, text: pair.value, listed: false }] : entriesOf(under, topic);

  const own = { topic: section, text, listed };
  if (!isList(section)) return [own, ...entriesOf(under).filter((entry) => entry.topic || !listed)];
  if (passage.finished) return [];
  // "In this order:" only leads in to its list. What stands under an item is detail.
  return !listed && under.length > 0 ? entriesOf(under, section) : [own];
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
