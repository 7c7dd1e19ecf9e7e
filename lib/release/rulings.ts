import { and, eq, inArray } from "drizzle-orm";
import { commitRulings } from "@/db";
import type { ReviewFinding } from "@/lib/agents";
import type { ProjectContext } from "@/lib/jobs";
import { type Chief, recordEvent } from "@/lib/store";
import type { Actor, CommitRuling } from "@/lib/types";

export function ruleOnCommits(
  chief: Chief,
  actor: Actor,
  project: string,
  commits: string[],
  ruling: CommitRuling,
  about: { fixOrder?: string; findings?: ReviewFinding[] } = {},
): void {
  const set = { ruling, fixOrder: about.fixOrder ?? null, findings: about.findings ?? null, at: chief.now() };
  const target = [commitRulings.project, commitRulings.commit];
  chief.write(() => {
    const before = Object.fromEntries(
      [...rulingsOn(chief, project, commits)].map(([commit, row]) => [commit, row.ruling]),
    );
    recordEvent(chief, { actor, type: "commits-ruled", data: { project, commits, ruling, before } });
    for (const commit of commits) {
      chief.db
        .insert(commitRulings)
        .values({ project, commit, ...set })
        .onConflictDoUpdate({ target, set })
        .run();
    }
  });
}

export function rulingsOn(chief: Chief, project: string, commits: string[]) {
  const found = new Map<string, typeof commitRulings.$inferSelect>();
  // In slices, as SQLite limits the values in one statement.
  for (let from = 0; from < commits.length; from += 1000) {
    const these = and(
      eq(commitRulings.project, project),
      inArray(commitRulings.commit, commits.slice(from, from + 1000)),
    );
    for (const row of chief.db.select().from(commitRulings).where(these).all()) found.set(row.commit, row);
  }
  return found;
}

/** The owner's leave to replace a live commit holds for one deploy. */
export function forgetReplacements(chief: Chief, project: string): void {
  chief.db
    .delete(commitRulings)
    .where(and(eq(commitRulings.project, project), eq(commitRulings.ruling, "replaced")))
    .run();
}

/** Those of the commits that no review or ruling has passed. */
export function unreadCommits({ chief, project }: ProjectContext, shipping: string[]) {
  const rulings = rulingsOn(chief, project, shipping);
  const objectedTo = (commit: string) => rulings.get(commit)?.findings ?? null;
  const isRead = (commit: string) => ["reviewed", "ship-anyway"].includes(rulings.get(commit)?.ruling ?? "");
  return { rulings, objectedTo, unread: shipping.filter((commit) => !isRead(commit)) };
}
