export { type Actor, isOwner } from "./actor";
export type { Content, LedgerChange } from "./ledger";
export {
  type Approval,
  ARTS,
  type Art,
  type Covered,
  type Fields,
  ORDER_FLOWS,
  type OrderDraft,
  type OrderFlow,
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
  type Amended,
  type Baseline,
  type Crash,
  type Delivery,
  type DeployPhase,
  type Entry,
  type Fail,
  type NoVerdict,
  OPEN_STATUSES,
  type OutageKey,
  type Outcome,
  type ProbeResult,
  type Ruled,
  type RunStatus,
  type SharedEvidence,
  type Wait,
} from "./runs";
export type { Flow, Head, Stage, StageKind } from "./stage";
