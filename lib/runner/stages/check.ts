import { describeEnding, runCommand, ServiceError, succeeded } from "@/lib/jobs";
import type { JobResult } from "@/lib/process";
import { firstDenial, mainCrashCause, noCheckQuestion } from "@/lib/questions";
import { listOf, tailOf } from "@/lib/text";
import type { Fail, NoVerdict, Outcome, SharedEvidence } from "@/lib/types";
import { changeBreaksService } from "../broken-service";
import { checkCommands } from "../check-commands";
import { checkOutageOf, mayBeOutage } from "../check-outage";
import { checkRules } from "../check-rules";
import { checkMessages } from "../commit-check";
import { branchOf, type StageContext, type StageDefinition } from "../context";
import { proposeFlakyFix } from "../flaky";
import { cannotStartQuestion } from "../questions/agent";
import { checkFailedQuestion } from "../questions/check-failed";
import { rebaseOnto } from "../rebase";
import { checkFailed, checkUntouched, failsOnMain, isKnownGreen, redMainOf } from "../red-main";
import { clearGeneratedFiles, discardCheckEdits } from "../service-edits";
import { baseTipOf } from "../sync-main";
import { lineOf } from "../together/line";
import { fitForCheck } from "../worktree/fit";
import { build } from "./build";

interface Checked extends Pick<SharedEvidence, "denials"> {
  /** The settings that it ran under; see `checkRules`. */
  rules?: string;
  /** It failed, and then passed on the same tree. */
  flaky?: boolean;
  brokeService?: true;
  /** The plan's command that failed, after the project's own check had passed. */
  planCommand?: string;
}

const NO_CHECK = "The project has `check: none`.";
const FLAKY = "The check is flaky: it failed, and then passed on the same files.";

export const check: StageDefinition<Checked> = {
  name: "check",
  label: "check",
  kind: "check",
  holdsFor: "commit",
  backTo: build.name,
  announce: ({ settings }) => [
    settings.commitCheck,
    settings.check === "none" ? "no check" : (settings.check ?? "(no check is set yet, so it waits)"),
  ],
  run: (ctx) => runCheck(ctx).catch((error) => afterError(ctx, error)),
  atLastRound: checkFailedQuestion,
  afterCrash: ({ project }, { cause, denials, onMainToo }) => ({
    kind: "crash",
    cause: onMainToo ? mainCrashCause(project) : `check-crash:${project}:${cause}`,
    question: `The check of ${project} gave no result: ${cause}. Try again?`,
    context: `That is neither a pass nor a failure. Nothing was merged, and the work is kept on its branch.${onMainToo ? " It does not pass on untouched main either, so nothing more is built there." : ""}${firstDenial(denials)}`,
    recommendation: `Try the command with \`chief doctor --rehearse ${project}\`, then try again.`,
  }),
};

async function runCheck(ctx: StageContext): Promise<Outcome<Checked>> {
  const { settings, run } = ctx;
  if (settings.check === undefined) return { kind: "ask", question: noCheckQuestion(ctx.project) };
  const passed = passedInLine(ctx);
  if (passed) return passed;
  // After the owner has fixed main, the old base would fail again. A conflict is left for landing to ask about.
  const failedBefore = ctx.journal.some(
    (entry) => entry.stage === ctx.stage.name && entry.outcome && entry.outcome.kind !== "pass",
  );
  const main = failedBefore ? await baseTipOf(ctx) : null;
  if (main && main !== run.base) await rebaseOnto(ctx, main);
  // First, as a new message makes a new commit.
  const messages = settings.commitCheck === undefined ? null : await checkMessages(ctx, settings.commitCheck);
  if (messages && messages.kind !== "pass") return messages;

  const commands = checkCommands(ctx);
  const rules = checkRules(settings);
  await clearGeneratedFiles(ctx);
  if (commands.length === 0) return { kind: "skipped", summary: NO_CHECK, output: messages?.output, rules };

  const first = await tryCommands(ctx, commands);
  const mayBeFlaky = first.failed && checkFailed(first.failed.result) && !checkOutageOf(ctx);
  const last = mayBeFlaky ? await tryCommands(ctx, commands) : first;
  if (last.setupFailed) return { kind: "fail", output: last.output, feedback: last.output };
  if (last.failed) return notPassed(ctx, last.failed.command, last.failed.result, failedBefore, first.note);
  const failure = first.failed ? first.output : earlierFailure(ctx, rules);
  const output = [messages?.output, last.output, first.note].filter(Boolean).join("\n\n");
  if (failure === undefined) return { kind: "pass", output, rules };
  proposeFlakyFix(ctx, failure);
  return { kind: "pass", summary: FLAKY, output: `${output}\n\nThe run that failed:\n${failure}`, flaky: true, rules };
}

/** The pass that this very commit got while it waited for its turn to land. */
export function passedInLine(
  ctx: Pick<StageContext, "chief" | "project" | "run" | "settings">,
): Outcome<Checked> | null {
  const { head, evidence } = lineOf(ctx).placeOf(ctx.run.id)?.stacked ?? {};
  if (!evidence || head?.commit !== ctx.run.head?.commit || evidence.rules !== checkRules(ctx.settings)) return null;
  return evidence.output
    ? { kind: "pass", summary: "It ran on this commit while the order waited for its turn to land.", ...evidence }
    : { kind: "skipped", summary: NO_CHECK, rules: evidence.rules };
}

async function afterError(ctx: StageContext, error: unknown): Promise<Fail<Checked>> {
  if (!(error instanceof ServiceError) || !ctx.stage.backTo || !(await changeBreaksService(ctx, error.crash)))
    throw error;
  const output = `With this change, ${error.message}. Without it, that service runs.\n${error.output}`;
  return { kind: "fail", output, feedback: output, denials: error.denials, brokeService: true };
}

interface Attempt {
  output: string;
  /** What the check did not see of the worktree as the builder left it. */
  note?: string;
  failed?: { command: string; result: JobResult };
  setupFailed?: boolean;
}

/** The commands share one worktree, as a plan's may need what the project's check has built. */
async function tryCommands(ctx: StageContext, commands: string[]): Promise<Attempt> {
  const { worktree, undone, setupFailure } = await fitForCheck(ctx);
  if (setupFailure) return { output: setupFailure, setupFailed: true };
  const note = undone.length
    ? `The check sees only the commit and what \`setup\` and \`copy\` provide, so it ran without the changes to ${listOf(undone)}.`
    : undefined;
  const outputs: string[] = [];
  for (const command of commands) {
    const continues = outputs.length > 0;
    const result = await runCommand(ctx, { what: "check", command, worktree, rights: "confined", continues }).finally(
      () => discardCheckEdits(ctx),
    );
    const output = `$ ${command}\n${tailOf(result.output, 4000)}`.trim();
    if (!succeeded(result)) return { output, note, failed: { command, result } };
    outputs.push(output);
  }
  return { output: outputs.join("\n\n"), note };
}

/** The last check's output, if it failed on the same commit, and the owner has done nothing since. */
function earlierFailure({ journal, stage, run }: StageContext, rules: string): string | undefined {
  const last = journal.findLast((entry) => entry.stage === stage.name || entry.outcome?.kind === "ruling");
  if (last?.outcome?.kind !== "fail" || last.head?.commit !== run.head?.commit) return;
  const fail: Fail<Checked> = last.outcome;
  return fail.rules === rules ? fail.output : undefined;
}

async function notPassed(
  ctx: StageContext,
  command: string,
  result: JobResult,
  rebased: boolean,
  note: string | undefined,
): Promise<Outcome<Checked>> {
  const { ending, denials } = result;
  const output = [tailOf(result.output, 6000), note].filter(Boolean).join("\n\n");
  if (ending.kind === "cancelled") return { kind: "interrupted" };
  if (ending.kind === "not-started") return { kind: "ask", question: cannotStartQuestion(null, ending.message) };
  const isProjects = command === ctx.settings.check;
  // A plan's command that does not exist yet is the builder's to provide.
  if (!checkFailed(result) && (isProjects || ending.kind !== "exit")) {
    const onMainToo = isProjects && (await crashesOnMain(ctx, command));
    return { kind: "crash", cause: describeEnding(ending), detail: `$ ${command}\n${output}`, denials, onMainToo };
  }
  const built = ctx.progress.passed.get(ctx.stage.backTo ?? build.name)?.evidence;
  const fail: Fail<Checked> = {
    kind: "fail",
    output,
    rules: checkRules(ctx.settings),
    feedback: `The check failed (${describeEnding(ending)}).\n$ ${command}\n${output}\n${built?.output ?? ""}`.trim(),
    denials: [...denials, ...(built?.denials ?? [])],
  };
  if (!isProjects) return { ...fail, planCommand: command };
  if (ctx.stage.backTo) return (await checkMainToo(ctx, command, result, rebased)) ?? fail;
  const { base } = branchOf(ctx.run);
  return (await failsOnMain(ctx, base, command)) ? { ...fail, mainFails: base } : fail;
}

/** Tried before the owner is asked: then no other order should be built for a check that cannot pass. */
async function crashesOnMain(ctx: StageContext, command: string): Promise<boolean> {
  const { base } = branchOf(ctx.run);
  if (ctx.progress.crashes === 0 || !ctx.stage.backTo || isKnownGreen(ctx, base)) return false;
  const result = await checkUntouched(ctx, base, command);
  return !succeeded(result) && !ctx.signal.aborted;
}

/** Finds out whether the check fails without the order too, before a builder is paid to look for the fault. */
async function checkMainToo(
  ctx: StageContext,
  command: string,
  result: JobResult,
  rebased: boolean,
): Promise<NoVerdict | null> {
  const { chief, config, project, progress, run } = ctx;
  const tip = (await baseTipOf(ctx)) ?? branchOf(run).base;
  // Before the owner is asked, nothing is taken from memory: a check can also start to fail for a cause outside the repo.
  const lastRound = (progress.fails.get(ctx.stage.name)?.length ?? 0) + 1 >= config.dispatch.rounds;
  const fixingMain = redMainOf(chief, project)?.menders.includes(run.orderId);
  if (!lastRound && (fixingMain || (isKnownGreen(ctx, run.base ?? tip) && !mayBeOutage(result)))) return null;
  if (tip !== run.base && !rebased)
    return { kind: "again", summary: `The check failed, and ${ctx.main} has moved since.` };
  if (await failsOnMain(ctx, tip, command))
    return { kind: "wait", on: "main", reason: `the check fails on untouched ${ctx.main}` };
  return ctx.signal.aborted ? { kind: "interrupted" } : null;
}
