import { createHash } from "node:crypto";
import { eq } from "drizzle-orm";
import { questions, type Run } from "@/db";
import type { Worktree } from "@/lib/git";
import { type ProjectContext, runCommand, setUpForCheck, succeeded, withCheckout } from "@/lib/jobs";
import type { JobResult } from "@/lib/process";
import { mainCrashCause, openQuestionFor, raiseQuestion, redMainCause, redMainQuestion } from "@/lib/questions";
import { isRehearsal, unblockRuns } from "@/lib/runs";
import { type Chief, endOutage, type RedMain, readFact, writeFact } from "@/lib/store";
import { tailOf } from "@/lib/text";
import { checkOutageOf, throwIfOutage } from "./check-outage";
import { checkRules } from "./check-rules";
import { proposeFlakyFix } from "./flaky";
import { restoreSnapshot, snapshotOf } from "./worktree/restore";

export function redMainOf(chief: Chief, project: string): RedMain | undefined {
  return readFact(chief, "main-fails")?.[project];
}

function save(chief: Chief, project: string, red: RedMain | undefined): void {
  writeFact(chief, "main-fails", { ...readFact(chief, "main-fails"), [project]: red });
}

/** Any of a project's settings may be why its check fails. */
export function projectSettingsHash({ settings }: ProjectContext): string {
  return createHash("sha256").update(JSON.stringify(settings)).digest("hex");
}

/** Whether a check ran and failed, as opposed to crashing or not starting. */
export function checkFailed({ ending }: JobResult): boolean {
  // A shell reports a child that a signal ended as 128 plus the signal.
  const signalled = [129, 130, 131, 132, 134, 135, 136, 137, 139, 141, 143];
  return ending.kind === "exit" && ![0, 126, 127, ...signalled].includes(ending.code);
}

const GREEN_KEPT = 20;

/** The latest commits of main that have passed the check as it is set now. */
export function greenCommits({ chief, project, settings }: ProjectContext): string[] {
  const green = readFact(chief, "green-commits")?.[project];
  return green && green.check === checkRules(settings) ? green.commits : [];
}

export function isKnownGreen(projectContext: ProjectContext, commit: string): boolean {
  return greenCommits(projectContext).includes(commit);
}

function saveGreen({ chief, project, settings }: ProjectContext, commits: string[]): void {
  const check = checkRules(settings);
  writeFact(chief, "green-commits", { ...readFact(chief, "green-commits"), [project]: { check, commits } });
}

/** This commit of main has passed the check. */
export function recordGreenMain(projectContext: ProjectContext, commit: string): void {
  const { chief, project } = projectContext;
  chief.writeLightly(() => saveGreen(projectContext, [...greenCommits(projectContext), commit].slice(-GREEN_KEPT)));
  clearRedMain(chief, project);
  const crashed = openQuestionFor(chief, mainCrashCause(project));
  if (crashed) chief.write(() => unblockRuns(chief, crashed, { summary: "Main passes the check now." }));
}

export function clearRedMain(chief: Chief, project: string): void {
  const question = openQuestionFor(chief, redMainCause(project));
  if (!question && !redMainOf(chief, project)) return;
  chief.write(() => {
    save(chief, project, undefined);
    if (question) unblockRuns(chief, question, { summary: "Main no longer fails the check.", from: "check" });
  });
}

/**
 * Runs the check on a commit of main, and remembers a pass. A new failure is tried once more, as it may be flaky.
 * It throws for an outage, except in a rehearsal.
 */
export async function checkUntouched(
  projectContext: ProjectContext & { run?: Run },
  commit: string,
  command: string,
): Promise<JobResult> {
  const { chief, project, repo, copy } = projectContext;
  const checkIn = (worktree: Worktree) =>
    runCommand(projectContext, { what: "check", command, worktree, rights: "confined" });
  const inNewCheckout = <T>(use: (worktree: Worktree) => Promise<T>) =>
    withCheckout(projectContext, commit, async (worktree) => {
      await setUpForCheck(projectContext, worktree);
      return use(worktree);
    });
  const knownRed = redMainOf(chief, project)?.commit === commit;
  const [first, second] = await inNewCheckout(async (worktree): Promise<[JobResult, JobResult?]> => {
    const before = knownRed || checkOutageOf(projectContext) ? null : await snapshotOf(worktree, copy);
    const tried = await checkIn(worktree);
    if (!before || !checkFailed(tried)) return [tried, tried];
    return (await restoreSnapshot(repo, worktree, before)) ? [tried, await checkIn(worktree)] : [tried];
  });
  const result = second ?? (await inNewCheckout(checkIn));
  if (succeeded(result) && !succeeded(first)) proposeFlakyFix(projectContext, `$ ${command}\n${first.output}`);
  if (succeeded(result)) recordGreenMain(projectContext, commit);
  const mayWait = !redMainOf(chief, project) && !isRehearsal(projectContext.run);
  if (mayWait && checkFailed(result)) throwIfOutage(projectContext, result, isKnownGreen(projectContext, commit));
  return result;
}

/** Runs the check on untouched main, and stores the result. Returns whether it failed. */
export async function failsOnMain(projectContext: ProjectContext, commit: string, command: string): Promise<boolean> {
  const result = await checkUntouched(projectContext, commit, command);
  if (checkFailed(result)) recordRedMain(projectContext, commit, command, result);
  return checkFailed(result);
}

export function recordRedMain(
  projectContext: ProjectContext,
  commit: string,
  command: string,
  result: JobResult,
): void {
  const { chief, project } = projectContext;
  chief.write(() => {
    saveGreen(projectContext, []);
    endOutage(chief, `check:${project}`);
    save(chief, project, {
      commit,
      settings: projectSettingsHash(projectContext),
      at: chief.now(),
      output: `$ ${command}\n${tailOf(result.output, 6000)}`,
      denials: result.denials,
      menders: redMainOf(chief, project)?.menders ?? [],
    });
  });
}

/** An order that the owner starts on a red main gets its rounds there, as it may be meant to fix it. */
export function allowFixOnRedMain(chief: Chief, { id, project }: { id: string; project: string }): void {
  const red = redMainOf(chief, project);
  if (red && !red.menders.includes(id)) save(chief, project, { ...red, menders: [...red.menders, id] });
}

/** These orders wait for a green main. One that was meant to fix it has used its rounds. */
export function askAboutRedMain(chief: Chief, project: string, orderIds: string[]): void {
  const red = redMainOf(chief, project);
  if (!red) return;
  save(chief, project, { ...red, menders: red.menders.filter((id) => !orderIds.includes(id)) });
  const draft = redMainQuestion(project, red);
  const id = raiseQuestion(chief, draft, orderIds);
  const asked = openQuestionFor(chief, draft.cause);
  // The options stay as they were shown.
  const { question, detail } = draft;
  if (asked?.question !== question || asked.detail !== detail)
    chief.db.update(questions).set({ question, detail }).where(eq(questions.id, id)).run();
}
