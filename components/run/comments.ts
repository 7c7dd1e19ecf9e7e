import type { ChangeData } from "react-diff-view";

export interface LineComment {
  file: string;
  line: number;
  /** A removed line has a number only in the old file. */
  removed: boolean;
  code: string;
  text: string;
}

export interface Commenting {
  comments: LineComment[];
  onChange: (comments: LineComment[]) => void;
}

export function linePositionOf(file: string, change: ChangeData): Omit<LineComment, "text"> {
  const line = change.type === "normal" ? change.newLineNumber : change.lineNumber;
  return { file, line, removed: change.type === "delete", code: change.content };
}

export function samePosition(a: Omit<LineComment, "text">, b: Omit<LineComment, "text">): boolean {
  return a.file === b.file && a.line === b.line && a.removed === b.removed;
}

/** The comments as the builder reads them, each with the line that it is about. */
export function commentsAsText(comments: LineComment[]): string {
  return comments
    .map(
      ({ file, line, removed, code, text }) =>
        `${file}:${line}${removed ? " (a removed line)" : ""}\n> ${code.trim()}\n${text.trim()}`,
    )
    .join("\n\n");
}
