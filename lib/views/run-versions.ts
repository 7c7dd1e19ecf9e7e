import type { Run, Step } from "@/db";
import type { Finding } from "@/lib/agents";
import { judgesTheChange, stageIn } from "@/lib/runs";

export interface Version {
  commit: string;
  /** What reviews found in this version of the change. */
  findings: Finding[];
}

/** Each version of a run's change, oldest first. A rebase or a new message makes a new commit, but no new version. */
export function versionsOf(run: Run, journal: Step[]): Version[] {
  const versions = new Map<string, Version>();
  const heads = [...journal, { stage: null, outcome: null, head: run.head }];
  for (const { stage, head, outcome } of heads) {
    if (!head?.patch) continue;
    const reviewed = stage !== null && judgesTheChange(stageIn(run.flow, stage));
    const found = (reviewed && outcome && "findings" in outcome && outcome.findings) || [];
    const all = [...(versions.get(head.patch)?.findings ?? []), ...found];
    const findings = [...new Map(all.map((finding) => [JSON.stringify(finding), finding])).values()];
    versions.delete(head.patch);
    versions.set(head.patch, { commit: head.commit, findings });
  }
  return [...versions.values()];
}
