export { advisor } from "./advisor";
export { endingsOf, evidenceFrom, type RunContext, type StageCatalog, type StageContext, saveRun } from "./context";
export { driveRun } from "./drive";
export { executeStage } from "./execute-stage";
export { FLOWS, flowFor, REVERT_FLOW, STAGES, stagesFor } from "./flows";
export { readCommit } from "./message";
export { ownChangeOf } from "./on-main";
export { openRun } from "./open-run";
export { attachmentsSection, joinPrompt, orderText, promptSection, READ_ONLY, runBackground } from "./prompt";
export { watchPulls } from "./pull/watch";
export { serviceCause, setupCause } from "./questions/crash";
export { divergedCause, wordTakenBackQuestion } from "./questions/git";
export { reconcileBranch } from "./reconcile/branch";
export { reconcileMain, watchRemoteMain } from "./reconcile/main";
export { recoverRun } from "./reconcile/recover";
export { reopenLanded } from "./reconcile/reopen";
export {
  allowFixOnRedMain,
  askAboutRedMain,
  clearRedMain,
  failsOnMain,
  projectSettingsHash,
  redMainOf,
} from "./red-main";
export type { StageTrial } from "./rehearsal/parts";
export { raiseRehearsalQuestions } from "./rehearsal/questions";
export { runRehearsal } from "./rehearsal/run";
export { removeRehearsals, withThrowawayRun } from "./rehearsal/throwaway";
export { recoverRelease } from "./release/claim";
export { driveRelease } from "./release/drive";
export { look } from "./release/stages/look";
export { watchProduction } from "./release/watch";
export { audit } from "./stages/audit";
export { builder } from "./stages/build";
export { design, designer } from "./stages/design";
export { codeSoFar, plan, planner, strayFiles } from "./stages/plan";
export { planReview } from "./stages/plan-review";
export { prepare } from "./stages/prepare";
export { red } from "./stages/red";
export { tester, writeTests } from "./stages/write-tests";
export { startRun } from "./start";
export { followUpstream, syncMain } from "./sync-main";
export { serveChange } from "./try-out";
export { skipTurn } from "./turns";
export { closeWorktree, commitWork, removeRunWorktree } from "./worktree/commit";
export { freeFolder, openWorktree, worktreeOf } from "./worktree/open";
export { changedTests } from "./worktree/testers-files";
