import type { Deploy } from "@/db";
import { messageOf } from "@/lib/errors";
import { describeEnding, runCommand, setUpCheckout, succeeded, withCheckout } from "@/lib/jobs";
import {
  awaitProbes,
  brokenReleaseQuestion,
  describeProbes,
  moveDeploy,
  probeForCommit,
  recordDeploy,
} from "@/lib/release";
import { stageIn } from "@/lib/runs";
import { formatDuration, MINUTE, shortSha, tailOf } from "@/lib/text";
import type { Outcome, SharedEvidence } from "@/lib/types";
import type { StageContext, StageDefinition } from "../context";
import { releaseOf } from "./release-review";

type RolledBack = Pick<SharedEvidence, "commit" | "probes">;

export const rollback: StageDefinition<RolledBack> = {
  name: "rollback",
  label: "rollback",
  kind: "rollback",
  untimed: true,
  run: rollBackAndAsk,
};

interface Result extends RolledBack {
  output?: string;
  summary: string;
  rolledBack?: boolean;
}

/** Goes back to the commit that was live before, at most once, and then always asks. */
async function rollBackAndAsk(ctx: StageContext): Promise<Outcome<RolledBack>> {
  const { broken } = ctx.progress;
  const { rolledBack = false, ...result } = await goBack(ctx).catch((error): Result => {
    if (ctx.signal.aborted) throw error;
    return { summary: `The rollback could not run: ${messageOf(error)}.` };
  });
  const detail = [broken?.output, describeProbes(broken?.probes ?? []), result.output && `Rollback:\n${result.output}`];
  const question = brokenReleaseQuestion(ctx.run, {
    deployFailed: stageIn(ctx.run.flow, broken?.stage ?? "").kind === "deploy",
    summary: broken?.summary ?? "",
    detail: detail.filter(Boolean).join("\n\n"),
    rollback: result.summary,
    rolledBack,
  });
  return { kind: "ask", question, ...result };
}

async function goBack(ctx: StageContext): Promise<Result> {
  const { settings } = ctx;
  const release = releaseOf(ctx);
  const commit = release?.live;
  if (settings.rollback === undefined)
    return { summary: "The project has no rollback, so production is as the deploy left it." };
  if (!commit) return { summary: "Nothing was live before, so there is nothing to roll back to." };

  const risk = release.rollback ? null : await whyNotNow(ctx, release.commit, commit, release.deploy?.at ?? 0);
  if (risk) return { summary: `Nothing was rolled back: ${risk}.` };

  const { phase, output } = release.rollback ?? (await run(ctx, settings.rollback, commit));
  const to = `The rollback to ${shortSha(commit)}`;
  const evidence = { commit, output: output ?? undefined };
  if (phase === "running") return { summary: `${to} was interrupted, and may not have finished.`, ...evidence };
  if (phase === "failed") return { summary: `${to} failed too.`, ...evidence };
  const probes = await awaitProbes(ctx, settings.accept, commit);
  const rolledBack = probes.every((probe) => probe.ok);
  const seen =
    probes.length === 0 ? "no probe can confirm it" : rolledBack ? "the probes pass again" : "a probe still fails";
  return { summary: `${to} ran, and ${seen}.`, rolledBack, probes, ...evidence };
}

/** A rollback must undo Chief's own deploy, and not one that the owner has made since. */
async function whyNotNow(ctx: StageContext, deployed: string, previous: string, at: number): Promise<string | null> {
  const seen = await probeForCommit(ctx, deployed);
  if (seen)
    return seen === deployed || seen === previous ? null : `${shortSha(seen)} has since been deployed outside Chief`;
  const age = ctx.chief.now() - at;
  const longestRelease = ctx.timeoutMs + ctx.settings.acceptWithin + 5 * MINUTE;
  return age > longestRelease ? `the deploy was ${formatDuration(age)} ago, and no probe says what is live now` : null;
}

function run(ctx: StageContext, command: string, commit: string): Promise<Pick<Deploy, "phase" | "output">> {
  const { chief, project, jobScope } = ctx;
  return withCheckout(ctx, commit, async (worktree) => {
    await setUpCheckout(ctx, worktree, ctx.settings.deployCopy);
    const { id } = recordDeploy(chief, {
      project,
      kind: "rollback",
      runId: jobScope.runId,
      stepId: jobScope.stepId,
      commit,
      phase: "running",
    });
    const job = await runCommand(ctx, {
      what: "rollback",
      command,
      worktree,
      rights: "owner",
      env: { CHIEF_COMMIT: commit },
    });
    const result = {
      phase: succeeded(job) ? "ran" : "failed",
      output: `${tailOf(job.output)}\n(${describeEnding(job.ending)})`.trim(),
    } as const;
    moveDeploy(chief, id, { from: ["running"], to: result.phase, output: result.output });
    return result;
  });
}
