import type { ChangeData } from "react-diff-view";
import type { LineComment } from "@/lib/types";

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
