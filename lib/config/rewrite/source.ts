import {
  type CST,
  type Document,
  isCollection,
  isMap,
  isNode,
  type Pair,
  Parser,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";

/** A YAML text, with "\n" for line ends, and what was parsed from it. */
export interface Source {
  text: string;
  document: Document;
}

/** Where one entry of a map or a list is written. */
export interface Entry {
  key: string | null;
  node: unknown;
  /** Of its key, or its dash. */
  start: number;
  /** Just past its colon or its dash. */
  valueStart: number;
  /** Without a comment that follows. */
  end: number;
  /** It stands within brackets or braces. */
  flow: boolean;
}

export const lineStart = (text: string, at: number) => text.slice(0, at).lastIndexOf("\n") + 1;
export const lineEnd = (text: string, at: number) => `${text}\n`.indexOf("\n", at);
export const columnOf = (text: string, at: number) => at - lineStart(text, at);

export function tokensOf(text: string, type: "comment" | "anchor"): CST.SourceToken[] {
  const within = (part: unknown): CST.SourceToken[] => {
    if (typeof part !== "object" || part === null) return [];
    return "type" in part && part.type === type ? [part as CST.SourceToken] : Object.values(part).flatMap(within);
  };
  return within([...new Parser().parse(text)]).sort((a, b) => a.offset - b.offset);
}

const MARKS = ["seq-item-ind", "explicit-key-ind", "map-value-ind", "anchor", "tag"];
const marks = (tokens: CST.SourceToken[] = []) => tokens.filter(({ type }) => MARKS.includes(type));
const pastToken = ({ offset, source }: CST.SourceToken) => offset + source.length;

export function entriesOf(text: string, collection: YAMLMap | YAMLSeq): Entry[] {
  const flow = collection.flow ?? false;
  const written = (collection.srcToken as { items: CST.CollectionItem[] } | undefined)?.items ?? [];
  // Comments after the last entry, and a last comma, are items to the parser.
  const items = written.filter(
    ({ start, key, sep, value }) => key || value || marks([...start, ...(sep ?? [])]).length,
  );
  return items.map((item, index) => {
    const pair = isMap(collection) ? (collection.items[index] as Pair) : null;
    const node = pair ? pair.value : collection.items[index];
    const all = marks([...item.start, ...(item.sep ?? [])]);
    const start = Math.min(all[0]?.offset ?? text.length, (item.key ?? item.value)?.offset ?? text.length);
    const lead = all.find(({ type }) => type === (pair ? "map-value-ind" : "seq-item-ind"));
    const valueStart = lead ? pastToken(lead) : pair ? endOf(text, pair.key) : start;
    const end = Math.max(valueStart, ...all.map(pastToken), endOf(text, node));
    return {
      key: pair && String(item.key && "source" in item.key && item.key.source === "<<" ? "<<" : pair.key),
      node,
      start,
      valueStart,
      end,
      flow,
    };
  });
}

/** 0 for a value that is left out. */
function endOf(text: string, node: unknown): number {
  if (isCollection(node) && !node.flow && node.srcToken) return entriesOf(text, node).at(-1)?.end ?? 0;
  if (!isNode(node) || !node.range || node.range[0] === node.range[1]) return 0;
  return text.slice(0, node.range[1]).trimEnd().length;
}
