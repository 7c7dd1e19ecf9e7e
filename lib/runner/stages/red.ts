import { committerEnv, git, gitOnPaths } from "@/lib/git";
import { describeEnding, runCommand, SetupError, succeeded, withCheckout } from "@/lib/jobs";
import { DROP, HOLD, recommended, retryOption } from "@/lib/questions";
import { countOf, shortSha, tailOf } from "@/lib/text";
import type { Fail, NoVerdict, Outcome, QuestionDraft, SharedEvidence } from "@/lib/types";
import { branchOf, type StageContext, type StageDefinition } from "../context";
import { cannotStartQuestion } from "../questions/agent";
import { conflictQuestion } from "../questions/git";
import { rebaseOnto } from "../rebase";
import { checkFailed, checkUntouched, recordRedMain } from "../red-main";
import { baseTipOf } from "../sync-main";
import { CANNOT_REPEAT } from "../worktree/fit";
import { setUpCheckout } from "../worktree/open";
import { changedTests } from "../worktree/testers-files";
import { check } from "./check";
import { testerQuestion, writeTests } from "./write-tests";

type Red = Pick<SharedEvidence, "denials">;

/** Sees the check pass on main, and fail there with the tester's tests. */
export const red: StageDefinition<Red> = {
  name: "red",
  label: "red check",
  kind: "check",
  backTo: writeTests.name,
  announce: () => ["they must fail"],
  run: seeTestsFail,
  afterCrash: check.afterCrash,
  atLastRound: (run, _stage, fails) =>
    testerQuestion(
      run,
      fails,
      `After ${countOf(fails.length, "round")}, the tests of ${run.orderId} still do not fail on main's code.`,
      "The check may not run them. An order that changes no behaviour needs `flow: planned`.",
    ),
};

const sendBack = (summary: string, advice: string, output?: string): Fail<Red> => ({
  kind: "fail",
  summary,
  output,
  feedback: `${summary} ${advice}\n${output ?? ""}`.trim(),
});

async function seeTestsFail(ctx: StageContext): Promise<Outcome<Red>> {
  const { check: command = "none" } = ctx.settings;
  if (command === "none") return { kind: "ask", question: needsCheckQuestion(ctx) };
  const conflict = await followMendedMain(ctx);
  if (conflict) return conflict;
  const tests = await changedTests(ctx);
  if (tests.length === 0) return sendBack("No test file has changed.", "Write the tests.");

  return withTestsOnMain(ctx, tests, command, async (tryTests) => {
    const first = await tryTests();
    if (typeof first !== "string") return first;
    const notGreen = await whyMainFails(ctx, command);
    if (notGreen) return notGreen;
    // An outage or a flaky test may have been all that failed it.
    const output = await tryTests();
    if (typeof output !== "string") return output;
    const summary = `The check passes on ${ctx.main} (${shortSha(branchOf(ctx.run).base)}), and fails there with the tests.`;
    return { kind: "pass", summary, output };
  });
}

/** The branch may have the builder's code by now, so the tests get a checkout of their own. `tryTests` returns how they fail. */
function withTestsOnMain(
  ctx: StageContext,
  tests: string[],
  command: string,
  use: (tryTests: () => Promise<string | Outcome<Red>>) => Promise<Outcome<Red>>,
): Promise<Outcome<Red>> {
  const { base, head } = branchOf(ctx.run);
  return withCheckout(ctx, base, async (worktree) => {
    await gitOnPaths(worktree, ["restore", `--source=${head.commit}`, "--staged"], tests);
    const [tree, env] = await Promise.all([git(worktree, ["write-tree"]), committerEnv(worktree)]);
    const commit = await git(worktree, ["commit-tree", tree, "-p", base], { input: ctx.order.title, env });
    await git(worktree, ["reset", "--quiet", "--mixed", base]);
    const failure = await setUpCheckout(ctx, worktree, base, { ...head, commit });
    if (failure?.needsRights) throw new SetupError(CANNOT_REPEAT, failure);

    return use(async () => {
      // A `setup` that compiles the tests is the first to miss the code.
      if (failure) return failure.output;
      const result = await runCommand(ctx, { what: "check", command, worktree, rights: "confined" });
      const { ending, denials } = result;
      const output = `$ ${command}\n${tailOf(result.output, 4000)}`.trim();
      if (ending.kind === "cancelled") return { kind: "interrupted" };
      if (ending.kind === "not-started") return { kind: "ask", question: cannotStartQuestion(null, ending.message) };
      if (succeeded(result)) {
        const advice = "They must fail there every time, and the check must run them.";
        return { ...sendBack("The check passes with these tests on main's code.", advice, output), denials };
      }
      if (ending.kind === "exit") return output;
      const summary = `With these tests the check gave no result (${describeEnding(ending)}).`;
      return { ...sendBack(summary, "They must end, and fail.", output), denials };
    });
  });
}

/** Not from memory: a check can start to fail for a cause outside the repo. */
async function whyMainFails(ctx: StageContext, command: string): Promise<NoVerdict | null> {
  const { base } = branchOf(ctx.run);
  const result = await checkUntouched(ctx, base, command);
  if (succeeded(result)) return null;
  if (ctx.signal.aborted) return { kind: "interrupted" };
  if (((await baseTipOf(ctx)) ?? base) !== base)
    return { kind: "again", summary: `The check failed without the tests too, and ${ctx.main} has moved since.` };
  if (!checkFailed(result)) {
    const detail = `$ ${command}\n${tailOf(result.output, 6000)}`;
    return { kind: "crash", cause: describeEnding(result.ending), detail, denials: result.denials, onMainToo: true };
  }
  recordRedMain(ctx, base, command, result);
  return { kind: "wait", on: "main", reason: `the check fails on untouched ${ctx.main}` };
}

/** The old base would fail again. */
async function followMendedMain(ctx: StageContext): Promise<NoVerdict | null> {
  const last = ctx.journal.findLast(({ stage, outcome }) => stage === ctx.stage.name && outcome?.kind !== "ruling");
  if (!last || last.outcome?.kind === "pass" || last.outcome?.kind === "fail") return null;
  const main = await baseTipOf(ctx);
  const conflicts = main && main !== ctx.run.base ? await rebaseOnto(ctx, main) : null;
  return conflicts && { kind: "ask", question: conflictQuestion(ctx, ctx.run, conflicts) };
}

function needsCheckQuestion({ run }: StageContext): QuestionDraft {
  return {
    kind: "setup",
    cause: `needs-check:${run.project}`,
    project: run.project,
    question: `${run.project} has no check, so Chief cannot see the tests of a designed order fail. Set one, then retry.`,
    context: "The design and the tests are kept.",
    recommendation: "Set `check` to the command that runs the project's tests.",
    options: [recommended(retryOption("It is set; try again")), HOLD, DROP],
  };
}
