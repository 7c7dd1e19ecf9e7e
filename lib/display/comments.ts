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
