import { desc, eq } from "drizzle-orm";
import { type Deploy, deploys } from "@/db";
import type { ProjectConfig } from "@/lib/config";
import { tryGit } from "@/lib/git";
import { projectShips } from "@/lib/release";
import type { Chief } from "@/lib/store";
import { formatTime } from "@/lib/text";
import type { ProjectScan } from "@/lib/types";

export type LiveView =
  | { state: "no-deploy" }
  /** Chief has no record of production. */
  | { state: "unknown" }
  /** The last attempt has not been accepted, so the record before it no longer tells. */
  | { state: "unsettled"; kind: Deploy["kind"]; commit: string | null; failed: boolean; at: string }
  | {
      state: "known";
      /** Null: the owner said that nothing is live. */
      commit: string | null;
      by: Deploy["kind"];
      verified: boolean;
      at: string;
      /** Commits that only main has, and that only the live one has. Null where git cannot compare them. */
      gap: { notLive: number; notOnMain: number } | null;
    };

/** What Chief last knew to be live, and how main stands against that now. It asks no probe. */
export async function liveOf(chief: Chief, scan: ProjectScan, settings: ProjectConfig): Promise<LiveView> {
  if (!projectShips(settings)) return { state: "no-deploy" };
  const last = chief.db.select().from(deploys).where(eq(deploys.project, scan.name)).orderBy(desc(deploys.id)).get();
  if (!last) return { state: "unknown" };
  const { kind, commit, verified, phase } = last;
  const at = formatTime(last.at, chief.now());
  if (phase !== "accepted" && !(kind === "rollback" && phase === "ran"))
    return { state: "unsettled", kind, commit, failed: phase === "failed", at };
  return { state: "known", commit, by: kind, verified, at, gap: commit ? await gapOf(chief, scan, commit) : null };
}

async function gapOf(chief: Chief, scan: ProjectScan, live: string) {
  if (!scan.git) return null;
  const args = ["rev-list", "--left-right", "--count", `${live}...refs/heads/${scan.branch}`, "--"];
  const result = await tryGit({ dir: scan.path, env: chief.env }, args).catch(() => null);
  if (result?.code !== 0) return null;
  const [notOnMain = 0, notLive = 0] = result.out.split("\t").map(Number);
  return { notLive, notOnMain };
}
