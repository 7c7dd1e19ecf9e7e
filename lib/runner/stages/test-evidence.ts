import { isDiskFull, messageOf } from "@/lib/errors";
import type { Worktree } from "@/lib/git";
import { describeEnding, runCommand, ServiceError, setUpForCheck, succeeded, withCheckout } from "@/lib/jobs";
import { maskSecrets, startStopwatch } from "@/lib/process";
import { isOwnWork, type TestEvidence, testEvidenceOf } from "@/lib/runs";
import { clip, MINUTE, tailOf } from "@/lib/text";
import { branchOf, evidenceFrom, type StageContext, type StageDefinition } from "../context";
import { protectedChanges } from "../protect/changes";
import { checkFailed, isKnownGreen } from "../red-main";
import { addsAssertion, splitChange } from "../test-evidence/change";
import { measureOldTests, measureProof, type Subject, type Trial } from "../test-evidence/measure";
import { withFilesFromMain } from "../test-evidence/swap";
import { fileRoles } from "../test-evidence/test-files";
import { describeOldTests, describeProof } from "../test-evidence/words";
import { runSetupAgain } from "../worktree/branch-setup";
import { readSetupRecord } from "../worktree/inventory";
import { worktreeOf } from "../worktree/open";
import { isManifest } from "../worktree/setup-sources";
import { testersWork } from "../worktree/testers-files";
import { build } from "./build";
import { check } from "./check";

/** Measures what a change's tests prove. Whatever it finds the run goes on, unless a tester's tests are no longer red. */
export const testEvidence: StageDefinition<Pick<TestEvidence, "tests">> = {
  name: "test-evidence",
  label: "test evidence",
  kind: "measure",
  holdsFor: "patch",
  untimed: true,
  async run(ctx) {
    const evidence = testEvidenceOf(ctx.journal, ctx.run) ?? (await measure(ctx));
    if (ctx.signal.aborted) return { kind: "interrupted" };
    const { proof, broken } = evidence.tests;
    if (proof === "passes-without" && isPromisedRed(ctx)) {
      const summary =
        "The tester's tests failed on main's code, and with the builder's tests beside them they pass there.";
      return {
        kind: "fail",
        backTo: build.name,
        summary,
        feedback: `${summary} Undo whatever keeps them from failing.`,
      };
    }
    const foundSomething = proof === "fails-without" || proof === "passes-without" || broken.length > 0;
    return { kind: foundSomething ? "pass" : "skipped", ...evidence };
  },
};

function isPromisedRed({ run, progress }: StageContext): boolean {
  return testersWork(run.flow, progress) !== undefined && !isOwnWork(run.flow, progress, run.head);
}

async function measure(ctx: StageContext): Promise<TestEvidence> {
  const { base, head } = branchOf(ctx.run);
  const change = await splitChange(ctx.repo, base, head.commit, ctx.settings.tests);
  const stopwatch = startStopwatch();
  const worktree = worktreeOf(ctx.run, ctx.chief.env);
  const rebuilds = Boolean(worktree && readSetupRecord(worktree)?.branch.rebuilds);
  // A new checkout takes one run of `setup`, where putting the worktree back and building main in it would take three.
  const isPlainMain = (fromMain: string[]) =>
    rebuilds && fromMain.length === change.code.length + change.tests.length && !fromMain.some(isManifest);
  try {
    const run = (fromMain: string[]) =>
      runTrial(ctx, fromMain, ctx.timeoutMs - stopwatch.elapsed(), isPlainMain(fromMain));
    const subject: Subject = {
      change,
      checkWith: (fromMain) => checkMix(ctx, run, fromMain),
      checkAgain: () => run([]),
      mainIsGreen: change.tests.length > 0 && isKnownGreen(ctx, base),
      addsAssertion: () => addsAssertion(ctx.repo, base, head.commit, change.tests),
    };
    // Once `setup` has built main's code, the change's build would have to be made a second time.
    const oldFirst = rebuilds ? await measureOldTests(subject) : undefined;
    const proof = await measureProof(subject);
    const old = oldFirst ?? (await measureOldTests(subject));
    const outputs = [
      "output" in proof &&
        proof.output &&
        `The check, with the change's tests on main's code:\n${tailOf(proof.output, 3000)}`,
      "output" in old && old.output && `The check, with main's tests on the new code:\n${tailOf(old.output, 3000)}`,
    ];
    const gates = proof.proof === "fails-without" ? await protectedChanges(ctx, base, head.commit, change.code) : [];
    return {
      tests: { proof: proof.proof, broken: old.result === "fail" ? old.broken : [] },
      summary: `${describeProof(proof, change, gates)} ${describeOldTests(old)}`.trim(),
      output: outputs.filter(Boolean).join("\n\n") || undefined,
    };
  } finally {
    stopwatch.stop();
  }
}

/** Swapping files swaps neither what `setup` has made nor what is checked out in a submodule. */
function unlikeMain({ run }: StageContext, worktree: Worktree, fromMain: string[]): string | undefined {
  if (fromMain.some((path) => Object.hasOwn(run.baseline?.submodules ?? {}, path)))
    return "the change moves a submodule";
  const branch = readSetupRecord(worktree)?.branch;
  return branch?.inputs && (!branch.rebuilds || fromMain.some(isManifest))
    ? "`setup` had to run on the change, and main's packages are not installed a second time"
    : undefined;
}

/** Where `setup` has built the change, the mix needs a build of its own. Returns whether it has one. */
async function buildMix(ctx: StageContext, worktree: Worktree, fromMain: string[]): Promise<boolean> {
  const record = readSetupRecord(worktree);
  if (!record?.branch.rebuilds) return true;
  const [roleOf, read] = [fileRoles(ctx.settings.tests), new Set(record.sources.files)];
  const { builds, rewritten } = record.sources;
  const mayBeBuilt = (path: string) => builds || rewritten.length > 0 || roleOf(path) === "code" || read.has(path);
  if (!fromMain.some(mayBeBuilt)) return true;
  return succeeded((await runSetupAgain(ctx, worktree, record.sources, true)).result);
}

/** A test of a fix for an endless loop hangs on main's code. That must not take the time of a whole command. */
const LEAST_TIME = 2 * MINUTE;
const TIMES_THE_CHECK = 5;

async function checkMix(ctx: StageContext, run: Subject["checkWith"], fromMain: string[]): Promise<Trial> {
  if (!passedCheck(ctx)) return NO_CHECK;
  // That is the very tree that has passed.
  return fromMain.length === 0 ? { result: "pass", output: "" } : run(fromMain);
}

const NO_CHECK: Trial = { result: "none", why: "the project has no check" };

function passedCheck({ settings: { check: command }, progress }: StageContext) {
  const passed = progress.passed.get(check.name);
  return command !== undefined && command !== "none" && passed?.how === "pass" ? { command, passed } : null;
}

async function runTrial(
  ctx: StageContext,
  fromMain: string[],
  timeLeft: number,
  inNewCheckout: boolean,
): Promise<Trial> {
  const { journal, progress } = ctx;
  const checked = passedCheck(ctx);
  if (!checked) return NO_CHECK;
  const { command, passed } = checked;
  if (timeLeft <= 0 || ctx.signal.aborted) return { result: "none", why: "the time for measuring ran out" };

  const checkMs = journal.find(({ id }) => id === passed.entry)?.workedMs ?? 0;
  const timeoutMs = Math.ceil(Math.min(timeLeft, Math.max(LEAST_TIME, TIMES_THE_CHECK * checkMs)));
  const checkIn = async (worktree: Worktree, unlike?: string): Promise<Trial> => {
    const job = { what: "test-evidence", command, worktree, rights: "confined" } as const;
    const ran = await runCommand({ ...ctx, timeoutMs }, job);
    if (!succeeded(ran) && !checkFailed(ran))
      return { result: "none", why: `the check gave no result (${describeEnding(ran.ending)})` };
    if (!succeeded(ran) && evidenceFrom(progress, check).flaky)
      return { result: "none", why: "the check is flaky, so a failure proves nothing" };
    return { result: succeeded(ran) ? "pass" : "fail", output: ran.output, unlikeMain: unlike };
  };
  const forSetup = { ...ctx, timeoutMs: Math.ceil(timeLeft) };
  try {
    if (inNewCheckout)
      return await withCheckout(ctx, branchOf(ctx.run).base, async (checkout) => {
        await setUpForCheck(forSetup, checkout);
        return checkIn(checkout);
      });
    return await withFilesFromMain(ctx, fromMain, async (worktree): Promise<Trial> => {
      if (!(await buildMix(forSetup, worktree, fromMain)))
        return { result: "none", why: "`setup` fails on that mix of main and the change" };
      return checkIn(worktree, unlikeMain(ctx, worktree, fromMain));
    });
  } catch (error) {
    if (isDiskFull(error)) throw error;
    // It may not run on that mix of main and the change.
    if (error instanceof ServiceError) return { result: "none", why: error.message };
    const [reason = ""] = maskSecrets(messageOf(error), ctx.secrets).split("\n");
    return { result: "none", why: `the files could not be swapped (${clip(reason, 200)})` };
  }
}
