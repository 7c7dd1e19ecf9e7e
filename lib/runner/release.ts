import { attemptOf } from "@/lib/release";
import type { StageContext } from "./context";

/** What the release review settled, and what has been done about it since. Null for an order that ships nothing. */
export function releaseOf({ chief, run, progress }: StageContext) {
  const reviewed = progress.passed.get("release-review");
  const { commit, live = null } = reviewed?.evidence ?? {};
  if (!reviewed || !commit) return null;
  return {
    commit,
    live,
    alreadyLive: commit === live,
    deploy: attemptOf(chief, run.id, "deploy", reviewed.entry),
    rollback: attemptOf(chief, run.id, "rollback", reviewed.entry),
  };
}
