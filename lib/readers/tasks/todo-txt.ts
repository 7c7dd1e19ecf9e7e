import { normalizeLines } from "@/lib/orders";
import type { Prio } from "@/lib/types";
import { isCommand } from "../commands";
import { isPasted } from "./doubts";
import type { Listed } from "./drafts";
import { readsAsItem } from "./evidence";

const LINE = /^(x )?(?:\(([A-Z])\) )?(?:\d{4}-\d\d-\d\d ){0,2}(.*)$/;
const TAG = /(?:^| )(due|pri|t|rec|id|p|dep|h):([^\s:]+)(?= |$)/g;
const MARKED = /^(x |\([A-Z]\) |\d{4}-\d\d-\d\d )| (due:\d|[+@]\p{L})/u;
const PRIOS: Record<string, Prio> = { A: "high", B: "medium" };

function linesOf(text: string): string[] {
  return normalizeLines(text)
    .map((line) => line.replace(/[\u00A0\t]/g, " ").trim())
    .filter(Boolean);
}

const shareMarked = (lines: string[]) => lines.filter((line) => MARKED.test(line)).length / lines.length;

/** Most files of that name are plain lists, so the format's own marks decide. */
export function isTodoTxt(text: string, file: string): boolean {
  const lines = linesOf(text.slice(0, 64 * 1024));
  const isMarkdown =
    lines.filter((line) => /^\s*([-*+•] |#+ |\d+[.)] |\[.?\]|[-=]{3}|\|)/.test(line)).length * 4 > lines.length;
  if (isMarkdown) return false;
  // A stray "@name" or date is found in any notes.
  const isNamed = /(^|\/)todo\.txt$/i.test(file);
  return (
    lines.some((line) => /^(\([A-Z]\) |x \d{4}-)| due:\d{4}-/.test(line)) || (isNamed && shareMarked(lines) >= 1 / 4)
  );
}

/** The words of a line, without its priority, dates and `key:value` tags. */
export function wordsOfTodoTxt(line: string): string {
  return (LINE.exec(line)?.[3] ?? line).replace(TAG, "").trim();
}

export function listedInTodoTxt(text: string): Listed[] {
  const tagged = linesOf(text).map((line) => ({
    line,
    tags: [...line.matchAll(TAG)].map(([, key, value = ""]) => ({ key, value })),
  }));
  const isMostlyMarked = shareMarked(linesOf(text)) >= 1 / 2;
  // In topydo, "p:1" marks what the task with "id:1" waits for.
  const parts = new Map<string, string[]>();
  const idOf = (at: number) => tagged[at]?.tags.find(({ key }) => key === "id")?.value ?? `line ${at + 1}`;
  for (const [at, { tags }] of tagged.entries())
    for (const { key, value } of tags) if (key === "p") parts.getOrInsert(value, []).push(idOf(at));

  return tagged.map(({ line, tags }, at) => {
    const values = (name: string) => tags.filter(({ key }) => key === name).map(({ value }) => value);
    const [, done, written] = LINE.exec(line) ?? [];
    const letter = written ?? values("pri")[0];
    const [due] = values("due");
    return {
      words: wordsOfTodoTxt(line),
      text: line,
      written: line,
      body: tags.flatMap(({ key, value }) => (key === "t" || key === "rec" ? `${key}:${value}` : [])).join(" "),
      subjects: [],
      evident: MARKED.test(line) || (!isPasted(line) && (isCommand(line) || (isMostlyMarked && readsAsItem(line)))),
      finished: done !== undefined,
      passedOver: values("h").includes("1") ? "a hidden line" : /^(#|\/\/)|:$/.test(line) ? "a label" : null,
      prio: letter ? (PRIOS[letter] ?? "low") : undefined,
      fields: due ? { due } : undefined,
      id: idOf(at),
      needs: [...values("dep").flatMap((ids) => ids.split(",")), ...(parts.get(idOf(at)) ?? [])],
    };
  });
}
