export type { Content, LedgerChange } from "./ledger";
export {
  type Approval,
  ARTS,
  type Art,
  type Covered,
  type Fields,
  type OrderDraft,
  type OrderState,
  PRIOS,
  type Prio,
  type Reverts,
  type Voided,
} from "./orders";
export type { GitState, ProjectScan, ProjectStatus, Rehearsal, RehearsalPart, RepoIdentity } from "./projects";
export {
  type Answer,
  type CommitRuling,
  type Effect,
  type Option,
  OUTAGE_CAUSE,
  type QuestionDraft,
  type QuestionKind,
  type Ruling,
  STALLED_CAUSE,
} from "./questions";
export {
  type Baseline,
  type Crash,
  type Delivery,
  type DeployPhase,
  type Entry,
  type Evidence,
  type Fail,
  type FlowName,
  OPEN_STATUSES,
  type OrderFlow,
  type OutageKey,
  type Outcome,
  type ProbeResult,
  type Ruled,
  type RunStatus,
  type Wait,
} from "./runs";
export { type Head, STAGE_NAMES, type Stage } from "./stage";
