import type { ReviewFinding } from "@/lib/agents";
import { blockingFindings } from "@/lib/questions";
import { audit, design, endingsOf, evidenceFrom, plan, red, writeTests } from "@/lib/runner";
import type { Progress } from "@/lib/runs";
import type { Design, JournalEntry, Plan } from "@/lib/types";

export interface DesignRound extends Design {
  /** Null while the planner has yet to follow the design. */
  plan: Plan | null;
  /** Null while the critic has yet to read this version. `blocking` counts the high and medium findings. */
  audit: { findings: ReviewFinding[]; blocking: number; summary?: string } | null;
}

export type DesignView = NonNullable<ReturnType<typeof designOf>>;

/** Each version that the critic has read, and the one after them, with the tests for the latest. Null without a design. */
export function designOf(journal: JournalEntry[], progress: Progress) {
  const [designs, plans] = [endingsOf(journal, design, "pass"), endingsOf(journal, plan, "pass")];
  const audits = [...endingsOf(journal, audit, "fail"), ...endingsOf(journal, audit, "pass")].sort(
    (a, b) => a.id - b.id,
  );
  const roundAt = (id: number, verdict: DesignRound["audit"]): DesignRound => {
    const { id: since = 0, requirements = [], design: text = "" } = designs.findLast((each) => each.id < id) ?? {};
    const planned = plans.findLast((each) => each.id < id && each.id > since)?.plan ?? null;
    return { requirements, design: text, plan: planned, audit: verdict };
  };
  if (designs.length === 0) return null;
  const rounds = audits.map(({ id, findings = [], summary }) =>
    roundAt(id, { findings, summary, blocking: blockingFindings(findings).length }),
  );
  if ([...designs, ...plans].some(({ id }) => id > (audits.at(-1)?.id ?? 0)))
    rounds.push(roundAt(Number.POSITIVE_INFINITY, null));
  return {
    rounds,
    /** The owner has let it go on over the last audit's findings. */
    accepted: progress.passed.get(audit.name)?.how === "ruling",
    /** By the tester's word. */
    covers: evidenceFrom(progress, writeTests).covers ?? [],
    red: progress.passed.get(red.name)?.evidence.summary ?? null,
  };
}
