import type { ChangeData } from "react-diff-view";
import { useDraft } from "@/components/data/use-draft";
import { draftKey, type LineComment } from "@/lib/types";

type Position = Omit<LineComment, "text">;

export type Commenting = ReturnType<typeof useComments>;

export const commentKey = ({ file, line, removed, code }: Position) => JSON.stringify([file, line, removed, code]);

/** A run's unsent line comments. */
export function useComments(run: number) {
  const [kept, keep] = useDraft(draftKey.comments(run), {});
  return {
    comments: Object.values(kept),
    write: (at: Position, text: string) => keep({ ...kept, [commentKey(at)]: { ...at, text } }),
    remove: (at: Position) =>
      keep(Object.fromEntries(Object.entries(kept).filter(([, each]) => commentKey(each) !== commentKey(at)))),
  };
}

export function linePositionOf(file: string, change: ChangeData): Position {
  const line = change.type === "normal" ? change.newLineNumber : change.lineNumber;
  return { file, line, removed: change.type === "delete", code: change.content };
}

/** The line that a comment is about. After a rebase or another round it may have moved, and is then known by its code. */
export function lineOf<Line extends Position>(comment: Position, lines: Line[]): Line | undefined {
  const alike = lines.filter(({ removed, code }) => removed === comment.removed && code.trim() === comment.code.trim());
  const isUnmistakable = alike.length === 1 && /\p{L}{2}/u.test(comment.code);
  return alike.find(({ line }) => line === comment.line) ?? (isUnmistakable ? alike[0] : undefined);
}
