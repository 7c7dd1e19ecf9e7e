import type { LineComment } from "@/lib/types";

/** The comments as the builder reads them, each with the line that it is about. */
export function commentsAsText(comments: LineComment[]): string {
  return comments
    .map(
      ({ file, line, removed, code, text }) =>
        `${file}:${line}${removed ? " (a removed line)" : ""}\n> ${code.trim()}\n${text.trim()}`,
    )
    .join("\n\n");
}

/** Reads back what `commentsAsText` wrote at the end of an answer. `words` is what stands before it. */
export function commentsFromText(answer: string): { words: string; comments: LineComment[] } {
  const heads = [...answer.matchAll(/(?<=^|\n\n)([^\n]+):(\d+)( \(a removed line\))?\n> ?([^\n]*)\n/g)];
  const comments = heads.map(({ 0: head, 1: file = "", 2: line, 3: removed, 4: code = "", index }, at) => {
    const text = answer.slice(index + head.length, heads[at + 1]?.index).trim();
    return { file, line: Number(line), removed: Boolean(removed), code, text };
  });
  return { words: answer.slice(0, heads[0]?.index).trim(), comments };
}
