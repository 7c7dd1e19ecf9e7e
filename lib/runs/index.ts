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
export { releaseRuns, ruleOnRuns } from "./rule";
export { limitsOf, standingOf } from "./standing";
export type { Limits, NextStep, Stop } from "./step";
export { stopRun } from "./stop";
export { commitOf, getRun, isOpen, latestRun, moveRun, openRuns, type RunDetails, updateRun } from "./store";
export { endsWithItsCause, keptToItself, retriesByDay, SECOND_OPINION, waitingSince, waitOut } from "./waiting";
