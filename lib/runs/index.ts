export { builderNotesOf, builderNotesOfRuns, openStepsIn, openStepsOfProject } from "./builder-notes";
export { describeEntry, evidenceOf, type RunEvidence } from "./evidence";
export {
  acceptOf,
  agentAt,
  currentStage,
  isGateTwo,
  isOnTheWay,
  isPublished,
  isRefining,
  isRehearsal,
  judgesTheChange,
  landingOf,
  landsByPull,
  onlyReads,
  positionOf,
  stageIn,
  testerOf,
  writerOf,
} from "./flow";
export {
  gateAlwaysAsks,
  isInMainByWord,
  isOwnWork,
  standingApprovals,
  wasWithdrawn,
  withdrawApprovals,
  withdrawOnStop,
  worksWithoutApproval,
} from "./gates";
export {
  appendEntry,
  beginEntry,
  endEntry,
  entriesOf,
  interruptEntry,
  type Journaled,
  journalOf,
  lastEntry,
} from "./journal";
export { type Cost, costOf, DELIVERIES, describeCost, describeDone, describeRun, listRuns } from "./log";
export { endOf, journalAt, type RunAt, recordOf, runsAt } from "./past";
export { designText, planText, textOfPlanning } from "./planning";
export { type PreviewEvidence, previewOf, previewsOf } from "./preview";
export { noteTarget, type Progress, readJournal } from "./progress";
export { pullRequestOf } from "./pull";
export { latestReport, reportOf } from "./report";
export {
  byHandIn,
  canRevert,
  describePendingRevert,
  isRevertedByHand,
  isStillLive,
  type PendingRevert,
  pendingReverts,
  revertByHandOf,
  revertedByHand,
  revertedRun,
  revertOf,
} from "./reverted";
export { deferRun, ruleOnRuns, stopAsking, stopRun, unblockRuns } from "./rule";
export { limitsOf, runStateOf } from "./state";
export { type Limits, type NextStep, type StopReason, stagesAhead } from "./step";
export {
  commitOf,
  getRun,
  isOpen,
  latestRun,
  moveRun,
  openRuns,
  type RunDetails,
  runsWithOpenPulls,
  updateRun,
} from "./store";
export { type TestEvidence, testEvidenceOf } from "./test-results";
export {
  answersOfEarlierTurns,
  isFinishedTurn,
  isLatestOrFinishedTurn,
  isTurn,
  orderAsOf,
  unlessPastTurn,
} from "./turns";
export {
  awaitsRelease,
  FOR_RELEASE,
  failsAlone,
  forLaterRelease,
  OUTAGE_PROBE_AFTER,
  resumesWhenCauseEnds,
  retriesByDay,
  waitForOutage,
  waitingSince,
  worksAlone,
} from "./waiting";
