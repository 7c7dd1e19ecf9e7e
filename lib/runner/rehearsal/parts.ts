import { agentFor } from "@/lib/config";
import { changedPaths, fileAt, tryGit } from "@/lib/git";
import { expandCopy } from "@/lib/jobs";
import type { Denial } from "@/lib/process";
import { describeDenial } from "@/lib/questions";
import { limitsOf } from "@/lib/runs";
import { clip, listOf, shortSha, tailOf, usd } from "@/lib/text";
import type { JournalEntry, QuestionDraft, RehearsalPart, SharedEvidence, Stage } from "@/lib/types";
import { branchOf, type RunContext } from "../context";
import { build } from "../stages/build";
import { check } from "../stages/check";
import { finalGate } from "../stages/final-gate";
import { prepare } from "../stages/prepare";
import { review } from "../stages/review";
import { openWorktree } from "../worktree/open";
import { dryLand, dryPush, dryRelease } from "./dry-stages";
import { rehearsalFileOf } from "./throwaway";

/** How one stage went, with the question that an order would have stopped at. */
export type StageTrial = RehearsalPart & { question?: QuestionDraft; denial?: Denial };

const NAMES = {
  [prepare.name]: "setup",
  [finalGate.name]: "gate",
  [dryLand.name]: "landing",
  [dryPush.name]: "remote",
  [dryRelease.name]: "release",
};

const SERVICES = "services";

export function partName({ config, project }: RunContext, { name, roles: [role] = [] }: Stage): string {
  return role ? `agent ${agentFor(config, project, role)}` : (NAMES[name] ?? name);
}

const lines = (...parts: (string | false | null | undefined)[]) => parts.filter(Boolean).join("\n");

/** Nothing, for a stage that has nothing to try in this project. */
export async function describePass(
  ctx: RunContext,
  stage: Stage,
  outcome: SharedEvidence & { kind: "pass" | "skipped" },
): Promise<StageTrial[]> {
  const { settings } = ctx;
  const name = partName(ctx, stage);
  const ok = (detail: string) => [{ name, ok: true, detail }];
  switch (stage.name) {
    case prepare.name:
      return [{ name, ok: true, ...describeSetup(ctx) }];
    case build.name: {
      const started = settings.services.map(({ run, port }) => `${run} answered on port ${port}.`);
      const services = started.length ? [{ name: SERVICES, ok: true, detail: lines(...started) }] : [];
      return [...services, { name, ...(await describeBuild(ctx, outcome)) }];
    }
    case check.name:
      return ok(outcome.summary ?? settings.check ?? "");
    case review.name:
      return ok("As reviewer it passed the change.");
    default:
      if (outcome.kind === "skipped") return [];
      if (!outcome.findings?.length) return ok(outcome.summary ?? "");
      return [{ name, ok: true, warning: true, detail: lines(...outcome.findings.map(({ text }) => text)) }];
  }
}

function describeSetup({ repo, settings, copy }: RunContext): Pick<StageTrial, "detail" | "warning"> {
  const unmatched = settings.copy.filter((entry) => expandCopy(repo, [entry]).length === 0);
  const variables = Object.keys(settings.env);
  const detail = lines(
    settings.setup ?? "No setup command.",
    copy.length > 0 && `Copied in: ${listOf(copy)}.`,
    unmatched.length > 0 && `No file to copy matches ${listOf(unmatched)}.`,
    variables.length > 0 && `Variables: ${listOf(variables)}.`,
  );
  return unmatched.length ? { detail, warning: true } : { detail };
}

function filesChanged({ repo, run }: RunContext): Promise<string[]> {
  const { base, head } = branchOf(run);
  return changedPaths(repo, base, head.commit);
}

async function ignoresFile(ctx: RunContext): Promise<boolean> {
  // check-ignore refuses literal pathspecs.
  const env = { GIT_LITERAL_PATHSPECS: "0" };
  return (
    (await tryGit(await openWorktree(ctx), ["check-ignore", "--quiet", rehearsalFileOf(ctx.order)], { env })).code === 0
  );
}

/** Uses the commit, not the builder's summary. */
async function describeBuild(ctx: RunContext, { summary, denials }: SharedEvidence): Promise<Omit<StageTrial, "name">> {
  const { base, head } = branchOf(ctx.run);
  const files = await filesChanged(ctx);
  const denied = denials?.[0] && describeDenial(denials[0]);
  const builderSummary = summary && `It says: ${clip(summary, 600)}`;
  if (files.length === 0 && !(await ignoresFile(ctx))) {
    const nothing = "As builder it changed nothing, so it may be unable to run a command or write a file.";
    return { ok: false, denial: denials?.[0], detail: lines(nothing, denied, builderSummary) };
  }
  const written = (await fileAt(ctx.repo, head.commit, rehearsalFileOf(ctx.order)))?.trim();
  if (files.length === 1 && written && base.startsWith(written)) {
    const detail = lines("As builder it ran a command and wrote the file.", denied);
    return denied ? { ok: true, warning: true, denial: denials?.[0], detail } : { ok: true, detail };
  }
  const warningText = files.length
    ? `As builder it wrote ${listOf(files)}, but not as asked, so its shell may not work.`
    : `Git ignores ${rehearsalFileOf(ctx.order)}, so no commit shows whether the builder's shell works.`;
  const detail = lines(warningText, denied, builderSummary);
  return { ok: true, warning: true, denial: denials?.[0], detail };
}

/** For a stage at which an order would have asked. */
export async function describeStop(
  ctx: RunContext,
  stage: Stage,
  outcome: JournalEntry["outcome"],
  question: QuestionDraft,
): Promise<StageTrial> {
  const name = partName(ctx, stage);
  const effect = question.options.find(({ key }) => key === "grant")?.effect;
  const denial = effect?.do === "grant" ? effect.denial : undefined;
  const failed = (what: string, output = question.detail): StageTrial => {
    const detail = lines(what, denial && describeDenial(denial), tailOf(output ?? ""));
    return { name, ok: false, detail, denial, question };
  };
  // Both judged a throwaway change, which shows that they work.
  if (question.kind === "objection" && stage.kind === "review")
    return { name, ok: true, detail: "As reviewer it answered, and objected to the throwaway change." };
  if (question.kind === "final-approval")
    return { name, ok: true, detail: "The throwaway change would have waited for your approval." };
  if (question.kind === "budget")
    return failed(`It had not finished within the rehearsal's ${usd(limitsOf(ctx.terms, ctx.config).budgetUsd)}.`);
  if (outcome?.kind === "crash" && outcome.service)
    return { ...failed(`For the ${stage.label}, ${outcome.cause}.`), name: SERVICES };
  if (outcome?.kind === "crash") {
    const who = outcome.by ? `As ${outcome.by.role} it crashed` : "It gave no result";
    return failed(`${outcome.setup ? "No checkout could be made ready" : who}: ${outcome.cause}.`);
  }
  if (outcome?.kind === "fail" && stage.name !== check.name) return failed(outcome.feedback, "");
  if (outcome?.kind === "fail" && outcome.mainFails)
    return failed(`It fails on untouched ${ctx.main} (${shortSha(outcome.mainFails)}), so no order can land.`);
  if (outcome?.kind === "fail") {
    const files = await filesChanged(ctx);
    const where = files.length ? `with the builder's change to ${listOf(files)}` : "in the builder's worktree";
    const part = failed(`It failed ${where}, and not in a new checkout of ${ctx.main}.`);
    // A check may refuse any stray file, and an order would not bring this one.
    return files.join() === rehearsalFileOf(ctx.order) ? { ...part, ok: true, warning: true } : part;
  }
  return failed(lines(`An order would ask: ${question.question}`, question.recommendation));
}
