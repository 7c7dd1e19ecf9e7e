import type { Deploy } from "@/db";
import { messageOf } from "@/lib/errors";
import { describeEnding, runCommand, setUpCheckout, succeeded, withCheckout } from "@/lib/jobs";
import { maskSecrets } from "@/lib/process";
import {
  attemptOf,
  describeRollback,
  lookAtProduction,
  moveDeploy,
  productionQuestion,
  recordDeploy,
  whyNoRollback,
  withProbeCheckout,
} from "@/lib/release";
import { tailOf } from "@/lib/text";
import type { Outcome, SharedEvidence, Sighting } from "@/lib/types";
import type { StageContext, StageDefinition } from "../../context";
import { releaseIn } from "../context";
import { recordSighting } from "../record";
import { acceptRelease, namesRelease } from "./accept";

type RolledBack = Pick<SharedEvidence, "commit" | "probes">;

export const rollback: StageDefinition<RolledBack> = {
  name: "rollback",
  label: "rollback",
  kind: "rollback",
  untimed: true,
  run: (ctx) => withProbeCheckout(ctx, (withCheckout) => rollBackAndAsk({ ...ctx, ...withCheckout })),
};

/** Goes back to the commit that was live before, at most once unasked. It then asks, unless it did what the owner had ordered. */
async function rollBackAndAsk(ctx: StageContext): Promise<Outcome<RolledBack>> {
  const { chief } = ctx;
  const release = releaseIn(ctx);
  const record = attemptOf(chief, release, "deploy");
  if (!record) throw new Error(`Release ${release.id} has deployed nothing.`);
  const { orderedAt = 0 } = ctx.progress.broken ?? {};
  const ordered = orderedAt > 0;
  let seen = await lookAtProduction(ctx);
  const last = attemptOf(chief, release, "rollback");
  let done = (last?.stepId ?? 0) > orderedAt ? last : undefined;
  if (
    !done &&
    !ordered &&
    record.phase === "rejected" &&
    seen.sound &&
    (await namesRelease(ctx, seen, record.commit ?? ""))
  )
    return { kind: "again", from: acceptRelease.name, summary: "The probes pass now." };

  let whyNot = done ? null : whyNoRollback(ctx, record, seen, ordered);
  if (!done && !whyNot) {
    const result = await goBack(ctx, record, ordered).catch((error) => {
      if (ctx.signal.aborted) throw error;
      return `it could not run (${maskSecrets(messageOf(error), ctx.secrets)})`;
    });
    if (typeof result === "string") whyNot = result;
    else done = result;
  }
  const target = done?.phase === "ran" ? done.commit : null;
  const isBack = (each: Sighting) => target !== null && each.commit === target && each.sound;
  if (done) seen = await lookAtProduction(ctx, (each) => target === null || isBack(each));
  await recordSighting(ctx, seen);

  const summary = done ? describeRollback(done, seen) : `Nothing was rolled back: ${whyNot}.`;
  const evidence = {
    summary,
    commit: done?.commit ?? undefined,
    output: done?.output ?? undefined,
    probes: seen.probes,
  };
  if (ordered && isBack(seen)) return { kind: "pass", ...evidence };
  return { kind: "ask", question: productionQuestion(ctx, release, record, seen), ...evidence };
}

/** Returns the record of the rollback, or why there is none. */
function goBack(ctx: StageContext, deployed: Deploy, ordered: boolean): Promise<Deploy | string> {
  const { chief, project, settings, jobScope } = ctx;
  const commit = deployed.previous ?? "";
  return withCheckout(ctx, commit, async (worktree) => {
    await setUpCheckout(ctx, worktree, ctx.deployCopy);
    // The owner may have been quicker than `setup`.
    const whyNot = settings.setup && whyNoRollback(ctx, deployed, await lookAtProduction(ctx), ordered);
    if (whyNot) return whyNot;
    const ids = { releaseId: releaseIn(ctx).id, runId: jobScope.runId, stepId: jobScope.stepId };
    const record = recordDeploy(chief, { ...ids, project, kind: "rollback", commit, phase: "running" });
    const env = { CHIEF_COMMIT: commit };
    const job = await runCommand(ctx, {
      what: "rollback",
      command: settings.rollback ?? "",
      worktree,
      rights: "owner",
      env,
    });
    const phase = succeeded(job) ? "ran" : "failed";
    const output = `${tailOf(job.output)}\n(${describeEnding(job.ending)})`.trim();
    moveDeploy(chief, record.id, { from: ["running"], to: phase, output });
    return { ...record, phase, output };
  });
}
