import { and, eq } from "drizzle-orm";
import { jobs } from "@/db";
import { agentFor, settingsOf } from "@/lib/config";
import { positionOf } from "@/lib/runs";
import { listOf } from "@/lib/text";
import type { NoVerdict, Stage } from "@/lib/types";
import { checkRules } from "./check-rules";
import { evidenceFrom, type StageContext } from "./context";
import { check } from "./stages/check";
import { finalGate, lacksConfirmation, unapprovedChanges } from "./stages/final-gate";

/** A pass holds for the settings that it was given under. Sends a run back to each stage whose settings have changed. */
export async function repeatStalePasses(ctx: StageContext): Promise<NoVerdict | null> {
  const { chief, project, progress, run } = ctx;
  // Read anew, as landing may have taken a while to get here.
  const config = chief.config();
  const now = { ...ctx, config, settings: settingsOf(config, project) };
  const judging = run.flow.slice(positionOf(run.flow, check.name), positionOf(run.flow, ctx.stage.name));
  const repeat = (stages: Stage[], summary: string) =>
    ({ kind: "again", stale: stages.map(({ name }) => name), summary }) as const;

  const { rules } = evidenceFrom(progress, check);
  if (rules !== checkRules(now.settings)) {
    const why = rules ? "The settings of the check have changed since it passed" : "It was checked before an upgrade";
    return repeat(
      judging.filter(({ kind }) => kind === "check"),
      `${why}, so the check runs again.`,
    );
  }
  const reviews = judging.filter((stage) => stage.kind === "review" && hasAnotherAgent(now, stage));
  if (reviews.length)
    return repeat(reviews, "Another reviewer has been set since the review, so it is reviewed again.");
  const gates = judging.filter(({ name }) => name === finalGate.name);
  if (lacksConfirmation(now)) return repeat(gates, "The project has `confirm` now, so it needs your approval.");
  const unapproved = gates.length ? await unapprovedChanges(now) : [];
  return unapproved.length ? repeat(gates, `The change to ${listOf(unapproved)} needs your approval now.`) : null;
}

function hasAnotherAgent({ chief, config, project, progress, run, terms }: StageContext, stage: Stage): boolean {
  const pass = progress.passed.get(stage.name);
  if (pass?.how !== "pass") return false;
  const calls = chief.db
    .select()
    .from(jobs)
    .where(and(eq(jobs.runId, run.id), eq(jobs.stepId, pass.entry)))
    .all();
  return calls.some(({ agent, what }) => agent && agent !== agentFor(config, project, what, terms.agents));
}
