export { evidenceOf, type RunEvidence } from "./evidence";
export {
  agentAt,
  currentStage,
  judgesTheChange,
  landingOf,
  positionOf,
  releaseStartOf,
  stageIn,
  writerOf,
} from "./flow";
export { appendEntry, beginEntry, endEntry, interruptEntry, journalOf, lastEntry } from "./journal";
export { type Cost, DELIVERIES, describeCost, describeRun, listRuns } from "./log";
export { noteTarget, type Progress, readJournal } from "./progress";
export { ruleOnRuns, stopRun, unblockRuns } from "./rule";
export { limitsOf, runStateOf } from "./state";
export type { Limits, NextStep, StopReason } from "./step";
export { commitOf, getRun, isOpen, latestRun, moveRun, openRuns, type RunDetails, updateRun } from "./store";
export {
  failsAlone,
  OUTAGE_PROBE_AFTER,
  resumesWhenCauseEnds,
  retriesByDay,
  waitForOutage,
  waitingSince,
} from "./waiting";
