import { normalizeLines, normalizeTitle } from "@/lib/orders";
import { classifyLines, clip, type MarkdownLine, meansNothing, plainText, splitFrontMatter } from "@/lib/text";
import type { ProjectStatus } from "@/lib/types";
import { frontMatterEntries, statusEntriesOf } from "./entries";
import { dateIn, withoutOldEntries } from "./log";
import { blocksOf } from "./passages";
import type { StatusEntry, Topic } from "./topics";

const MAX_SUMMARY = 400;
const MAX_ITEM = 300;
const MAX_ITEMS = 50;

export function parseStatus(text: string): Omit<ProjectStatus, "file" | "changedAt"> {
  const source = normalizeLines(text);
  const lines = withoutOldEntries(classifyLines(source));
  const entries = [...frontMatterEntries(splitFrontMatter(source).matter), ...statusEntriesOf(blocksOf(lines))];
  const list = (topic: Topic) => {
    const texts = entries.filter((entry) => entry.topic === topic).map((entry) => entry.text);
    // "None. DNS was fixed on Monday."
    const items = texts.filter((item) => !meansNothing(item.replace(/(?<=\p{L}{2})(\. | [-–—] ).*/u, "")));
    return [...new Set(items)].slice(0, MAX_ITEMS).map((item) => clip(item, MAX_ITEM));
  };
  return {
    summary: clip(summaryOf(entries) ?? openingOf(lines), MAX_SUMMARY),
    next: list("next"),
    blockers: list("blockers"),
    owner: list("owner"),
  };
}

function summaryOf(all: StatusEntry[]): string | undefined {
  const entries = all.filter(({ text }) => /[^\s\p{P}]/u.test(text));
  // "Stand: 15.11.2026" dates the file.
  const stated = entries.filter(({ topic, text }) => topic === "summary" && !(text.length < 20 && dateIn(text)));
  const pool = stated.length > 0 ? stated : entries.filter(({ topic }) => topic === null);
  const [first] = pool;
  if (!first?.listed) return first?.text;

  const end = pool.findIndex(({ listed }) => !listed);
  const items = pool.slice(0, end < 0 ? undefined : end).map(({ text }) => text);
  const dates = items.map((item) => dateIn(item.slice(0, 20)) ?? 0);
  if (!dates.every(Boolean)) return items.slice(0, 3).join("; ");
  return items[dates.indexOf(dates.reduce((a, b) => Math.max(a, b)))];
}

/** For a file that says nothing of how things stand. */
function openingOf(lines: MarkdownLine[]): string {
  const texts = lines.map((line) =>
    normalizeTitle("text" in line ? plainText(line.text) : line.raw.replace(/```\w*/g, "")),
  );
  return texts.find(Boolean) ?? "";
}
