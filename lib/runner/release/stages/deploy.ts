import type { Deploy } from "@/db";
import { describeEnding, type ProjectContext, runCommand, setUpCheckout, succeeded, withCheckout } from "@/lib/jobs";
import { attemptOf, latestDeploys, moveDeploy } from "@/lib/release";
import { shortSha, tailOf } from "@/lib/text";
import type { Outcome } from "@/lib/types";
import type { StageContext, StageDefinition } from "../../context";
import { releaseIn } from "../context";
import { beginDeploy, setUnderWay, whyNotAfterAll, whyNotNow } from "../last-look";
import { look, lookedAt } from "./look";

type Deployed = { commit?: string };

export const deploy: StageDefinition<Deployed> = {
  name: "deploy",
  label: "deploy",
  kind: "deploy",
  untimed: true,
  run: deployOnce,
};

/** A command that has begun is never run again. */
async function deployOnce(ctx: StageContext): Promise<Outcome<Deployed>> {
  const { chief, settings } = ctx;
  const begun = attemptOf(chief, releaseIn(ctx), "deploy");
  if (begun) return outcomeOf(ctx, begun);
  const { commit, alreadyLive } = lookedAt(ctx);
  if (alreadyLive) return { kind: "skipped", summary: "It is live already." };
  const command = settings.deploy;
  if (command === undefined) return { kind: "again", from: look.name, summary: "The project's settings have changed." };

  return withCheckout(ctx, commit, async (worktree) => {
    await setUpCheckout(ctx, worktree, ctx.deployCopy);
    const stale = await whyNotNow(ctx);
    const record =
      stale ??
      chief.write(() => {
        const why = whyNotAfterAll(ctx);
        if (!why) setUnderWay(ctx, true);
        return why ?? beginDeploy(ctx, "running");
      });
    if (!("phase" in record)) return record;
    const job = await runCommand(ctx, {
      what: "deploy",
      command,
      worktree,
      rights: "owner",
      env: { CHIEF_COMMIT: commit },
    });
    const printed = tailOf(job.output, 6000);
    const [phase, output] = succeeded(job)
      ? (["ran", printed] as const)
      : (["failed", `${printed}\n(${describeEnding(job.ending)})`.trim()] as const);
    moveDeploy(chief, record.id, { from: ["running"], to: phase, output });
    return outcomeOf(ctx, { ...record, phase, output });
  });
}

/** Whether the owner has said since that this deploy succeeded. */
export function isConfirmed({ chief, project }: ProjectContext, { id, commit }: Deploy): boolean {
  const [last] = latestDeploys(chief, project);
  return last?.kind === "declared" && last.id > id && last.commit === commit;
}

function outcomeOf(ctx: StageContext, record: Deploy): Outcome<Deployed> {
  const { phase, commit } = record;
  const evidence = { commit: commit ?? undefined, output: record.output ?? undefined };
  if (isConfirmed(ctx, record))
    return { kind: "skipped", summary: "You said that the deploy succeeded.", commit: evidence.commit };
  if (phase === "failed")
    return { kind: "broken", summary: `The deploy command failed for ${shortSha(commit ?? "")}.`, ...evidence };
  if (phase === "running")
    return {
      kind: "skipped",
      summary: "The deploy was interrupted and is not repeated. The probes must show that it worked.",
      ...evidence,
    };
  if (ctx.settings.deploy === undefined) return { kind: "skipped", summary: "The push is the deploy." };
  return { kind: "pass", ...evidence };
}
