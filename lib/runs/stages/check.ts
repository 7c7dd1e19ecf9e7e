import { branchTip } from "@/lib/git/history";
import { furnish, withCheckout } from "@/lib/jobs/checkout";
import { describeEnding, runCommand, succeeded } from "@/lib/jobs/command";
import type { JobResult } from "@/lib/process/types";
import { noCheckQuestion } from "@/lib/questions/no-check";
import { readFact, writeFact } from "@/lib/store/facts";
import { tailOf } from "@/lib/text/words";
import { branchOf, type StageContext } from "../context";
import { cannotStartQuestion } from "../questions/agent";
import { rebaseOnto } from "../rebase";
import type { Fail, Outcome } from "../types";
import { discardEdits } from "../worktree/commit";
import { openWorktree } from "../worktree/open";

export async function check(ctx: StageContext): Promise<Outcome> {
  const { settings, progress, run } = ctx;
  if (settings.check === undefined) return { kind: "ask", question: noCheckQuestion(ctx.project) };
  // After the owner has mended main, the old base would fail again. A conflict is left for landing to ask about.
  const failedBefore = ctx.journal.some(
    (entry) => entry.stage === "check" && entry.outcome && entry.outcome.kind !== "pass",
  );
  const main = failedBefore ? await branchTip(ctx.repo, ctx.main) : null;
  if (main && main !== run.base) await rebaseOnto(ctx, main);

  const criteria =
    progress.passed.get("plan")?.evidence.plan?.successCriteria.filter((command) => command.trim()) ?? [];
  const commands = [...(settings.check === "none" ? [] : [settings.check]), ...criteria];
  if (commands.length === 0) return { kind: "skipped", summary: "The project has `check: none`." };
  const worktree = await openWorktree(ctx);
  const outputs: string[] = [];
  for (const command of commands) {
    const result = await runCommand(ctx, { what: "check", command, worktree, rights: "confined" });
    await discardEdits(ctx);
    outputs.push(`$ ${command}\n${tailOf(result.output, 4000)}`.trim());
    if (!succeeded(result)) return notPassed(ctx, command, result);
  }
  return { kind: "pass", output: outputs.join("\n\n") };
}

/** Whether a check said no, as opposed to not getting as far as saying anything. */
function saidNo({ ending }: JobResult): boolean {
  // A shell reports a child that a signal ended as 128 plus the signal.
  const signalled = [129, 130, 131, 132, 134, 135, 136, 137, 139, 141, 143];
  return ending.kind === "exit" && ![0, 126, 127, ...signalled].includes(ending.code);
}

async function notPassed(ctx: StageContext, command: string, result: JobResult): Promise<Outcome> {
  const { ending, denials } = result;
  const output = tailOf(result.output, 6000);
  if (ending.kind === "cancelled") return { kind: "interrupted" };
  if (ending.kind === "not-started") return { kind: "ask", question: cannotStartQuestion(null, ending.message) };
  const isProjects = command === ctx.settings.check;
  // A plan's command that does not exist yet is the builder's to provide.
  if (!saidNo(result) && (isProjects || ending.kind !== "exit")) {
    return { kind: "crash", cause: describeEnding(ending), detail: `$ ${command}\n${output}`, denials };
  }
  const earlier = ctx.progress.fails.get("check")?.length ?? 0;
  const hadItsRound = earlier >= Math.min(1, ctx.config.dispatch.rounds - 1);
  const built = ctx.progress.passed.get("build")?.evidence;
  const fail: Fail = {
    kind: "fail",
    output,
    feedback: `The check failed (${describeEnding(ending)}).\n$ ${command}\n${output}\n${built?.output ?? ""}`.trim(),
    denials: [...denials, ...(built?.denials ?? [])],
  };
  const { base } = branchOf(ctx.run);
  return isProjects && hadItsRound && (await failsOn(ctx, base, command)) ? { ...fail, mainFails: base } : fail;
}

/** Runs the check on untouched main. A pass is remembered; a failure is not, as its cause may lie outside the repo. */
async function failsOn(ctx: StageContext, commit: string, command: string): Promise<boolean> {
  const passing = `${commit} ${command}`;
  if (readFact(ctx.chief, "main-passes")?.[ctx.project] === passing) return false;
  const result = await withCheckout(ctx, commit, async (worktree) => {
    await furnish(ctx, worktree, ctx.settings.copy);
    return runCommand(ctx, { what: "check", command, worktree, rights: "confined" });
  });
  if (succeeded(result))
    writeFact(ctx.chief, "main-passes", { ...readFact(ctx.chief, "main-passes"), [ctx.project]: passing });
  return saidNo(result);
}
