import { agentFor, agentsOf } from "@/lib/config";
import { appendEntry, currentStage, limitsOf, runStateOf, stageIn } from "@/lib/runs";
import type { Stage } from "@/lib/types";
import { advisor } from "../advisor";
import { askAgent } from "../ask-agent";
import type { RunContext } from "../context";
import { executeStage } from "../execute-stage";
import { crashQuestion, serviceCause } from "../questions/crash";
import { questionFor } from "../questions/stop";
import { build } from "../stages/build";
import { check } from "../stages/check";
import { finalGate } from "../stages/final-gate";
import { review } from "../stages/review";
import { openWorktree } from "../worktree/open";
import { describePass, describeStop, partName, type StageTrial } from "./parts";

const SMALL_CALL =
  'This is a test of your set-up. Use no tools. Return the options ["ready"] and the recommendation "ready".\n';

const BUILDING = [build.name, review.name, finalGate.name];

/**
 * Takes a throwaway run through its flow. Where an order would wait or ask, that is noted and the next stage has its
 * turn, so that one rehearsal finds all that it can.
 */
export async function runRehearsal(ctx: RunContext): Promise<StageTrial[]> {
  const { chief, run } = ctx;
  const limits = limitsOf(ctx.terms, ctx.config);
  const tried: StageTrial[] = [];
  const leave = ({ name }: Stage) => appendEntry(chief, run, { kind: "skipped", summary: "" }, name);
  const mayBuild = () => run.baseline !== null && ctx.settings.check !== undefined;

  while (!ctx.signal.aborted) {
    const { journal, progress, next } = runStateOf(chief, run, limits);
    if (next.do === "finish") break;
    if (next.do === "ask") {
      const question = questionFor(run, next.stop, limits, ctx.catalog);
      if (next.stop.why === "deadline" || next.stop.why === "restless")
        return [...tried, { name: "time", ok: false, detail: "It did not finish, and was stopped." }];
      const stop = await describeStop(ctx, currentStage(run), journal.at(-1)?.outcome ?? null, question);
      // A service that fails stops both the build and the check.
      if (!tried.some((part) => part.name === stop.name && part.question?.cause === serviceCause(ctx.project)))
        tried.push(stop);
      leave(currentStage(run));
      continue;
    }
    const { stage } = next;
    if (
      BUILDING.includes(stage.name) ? !mayBuild() : stage.name === check.name && !run.baseline && ctx.settings.check
    ) {
      leave(stage);
      continue;
    }
    const outcome = await executeStage({ ...ctx, stage, journal, progress });
    if (outcome.kind === "pass" || outcome.kind === "skipped") tried.push(...(await describePass(ctx, stage, outcome)));
    if (outcome.kind !== "wait") continue;
    tried.push({ name: partName(ctx, stage), ok: false, detail: `An order would wait: ${outcome.reason}.` });
    leave(stage);
  }
  return mayBuild() ? [...tried, ...(await callOtherAgents(ctx))] : tried;
}

/** An agent that only a planned order, a release or a decision calls gets one small call. */
async function callOtherAgents(ctx: RunContext): Promise<StageTrial[]> {
  const { chief, config, project, run, terms } = ctx;
  const called = [agentFor(config, project, "builder"), agentFor(config, project, "reviewer")];
  const { journal, progress } = runStateOf(chief, run, limitsOf(terms, config));
  const tried: StageTrial[] = [];
  for (const agent of agentsOf(config, project).filter((name) => !called.includes(name))) {
    if (ctx.signal.aborted) break;
    const stepId = (journal.at(-1)?.id ?? 0) + tried.length + 1;
    const asAdvisor = {
      ...ctx,
      jobScope: { ...ctx.jobScope, stepId },
      terms: { ...terms, agents: { reviewer: agent } },
    };
    const stage = stageIn(run.flow, review.name);
    const at = { ...asAdvisor, stage, journal: [], progress };
    const reply = await askAgent(at, advisor, await openWorktree(ctx), () => SMALL_CALL);
    const name = `agent ${agent}`;
    if (reply.kind === "reply") tried.push({ name, ok: true, detail: "It answered." });
    else if (reply.kind === "ask") tried.push({ ...(await describeStop(ctx, stage, reply, reply.question)), name });
    else if (reply.kind === "crash")
      tried.push({ ...(await describeStop(ctx, stage, reply, crashQuestion(run, stage, reply, ctx.catalog))), name });
    else tried.push({ name, ok: false, detail: `It gave no answer${"reason" in reply ? `: ${reply.reason}` : ""}.` });
  }
  return tried;
}
