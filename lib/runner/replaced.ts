import { and, desc, eq, isNotNull, isNull, ne } from "drizzle-orm";
import { type Run, runs } from "@/db";
import { type Change, changedPaths, lacksChange, missingFrom } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { getOrder } from "@/lib/orders";
import { journalOf, landingOf, readJournal } from "@/lib/runs";
import { ownChangeOf, runsByFiles } from "./on-main";

export type Where = Pick<ProjectContext, "chief" | "repo">;

const LATEST = 200;

/** Whether the owner has said that main has a run's work in another form. */
export function isReworked({ chief }: Where, run: Run): boolean {
  const { passed } = readJournal(run.flow, journalOf(chief, run.id));
  return Boolean(passed.get(landingOf(run.flow)?.name ?? "")?.evidence.reworked);
}

/** A project's other runs that are on main and whose files fit, the latest first. */
export function otherRuns(
  { chief, repo }: Where,
  { id, project }: Run,
  fit: (own: Set<string>) => boolean,
): Promise<Run[]> {
  const isOnMain = and(eq(runs.project, project), ne(runs.id, id), isNotNull(runs.landed), isNull(runs.revertedBy));
  const landed = chief.db.select().from(runs).where(isOnMain).orderBy(desc(runs.id)).limit(LATEST).all();
  return runsByFiles(repo, landed, fit);
}

/** Whether a later order has taken a change out. Its commit need not say so any more, as after a squash. */
export async function isReplacedByOrder(where: Where, run: Run, change: Change): Promise<boolean> {
  const { chief, repo } = where;
  const own = [change.to, run.landed ?? change.to];
  const paths = await changedPaths(repo, change.from, change.to);
  for (const other of await otherRuns(where, run, (theirs) => paths.some((path) => theirs.has(path)))) {
    const later = getOrder(chief, other.orderId).reverts ? null : await ownChangeOf(repo, other);
    if (!later || (await missingFrom(repo, later.from, own)).length === own.length) continue;
    if (!(await lacksChange(repo, later.from, change)) && (await lacksChange(repo, later.to, change))) return true;
  }
  return false;
}
