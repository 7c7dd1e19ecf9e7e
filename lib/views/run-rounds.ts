import type { JournalRow } from "@/db";
import { commentsFromText } from "@/lib/display";
import { followLines, type Repo } from "@/lib/git";
import type { LineComment } from "@/lib/types";

/** A comment that was sent in an earlier round. Its `line` is where it belongs in the diff on screen, if anywhere. */
export interface EarlierComment extends Omit<LineComment, "line"> {
  line: number | null;
  /** The number that the line had then. */
  was: number;
  /** Whether the line reads differently now. Null for a line that the change removes. */
  changed: boolean | null;
}

/** The owner's answers at gate two, each with the commit that they had before them. */
export function answersAtGateTwo(journal: JournalRow[]) {
  return journal.flatMap(({ id, outcome, head, startedAt: at }) =>
    outcome?.kind === "ruling" && outcome.answers === "final-approval" && !outcome.unseen && head?.patch
      ? { id, at, commit: head.commit, ...commentsFromText(outcome.text ?? "") }
      : [],
  );
}

export async function earlierComments(
  repo: Repo,
  journal: JournalRow[],
  commit: string,
  files: { path: string; renamedFrom: string | null }[],
): Promise<EarlierComment[]> {
  const earlier: EarlierComment[] = [];
  for (const round of answersAtGateTwo(journal)) {
    for (const was of new Set(round.comments.map(({ file }) => file))) {
      const file = files.find(({ renamedFrom }) => renamedFrom === was)?.path ?? was;
      const follow = await followLines(repo, round.commit, commit, [was, file]);
      for (const comment of round.comments.filter((each) => each.file === was)) {
        const now = comment.removed ? { line: null, changed: null } : follow(comment.line);
        earlier.push({ ...comment, ...now, file, was: comment.line });
      }
    }
  }
  return earlier;
}
