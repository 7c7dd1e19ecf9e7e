import type { JournalRow } from "@/db";
import { commentsFromText } from "@/lib/display";
import { followLines, type Repo, tryGit } from "@/lib/git";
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
      const text = (await tryGit(repo, ["cat-file", "blob", `${round.commit}:${was}`], { firstBytes: 2 ** 20 })).out;
      for (const comment of round.comments.filter((each) => each.file === was)) {
        const now = comment.removed ? { line: null, changed: null } : follow(lineIn(text, comment));
        earlier.push({ ...comment, ...now, file, was: comment.line });
      }
    }
  }
  return earlier;
}

/** A comment may have waited unsent through a rebase, so its code counts for more than its number. */
function lineIn(text: string, { line, code }: LineComment): number {
  const alike = text.split("\n").flatMap((each, index) => (each.trim() === code ? index + 1 : []));
  return alike.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0] ?? line;
}
