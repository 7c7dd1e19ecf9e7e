export { readDevices } from "./devices";
export { type DigestChange, type DigestProject, type DigestView, markDigest, readDigest } from "./digest";
export type { Forecast } from "./forecast";
export { readHistory } from "./history";
export { clearProposals, type Inbox, readInbox } from "./inbox";
export {
  type LogPart,
  type LogQuery,
  type LogRow,
  type LogView,
  logQuery,
  readLog,
  readTrend,
  type TrendView,
} from "./log";
export { costsIn } from "./log-costs";
export type { Suggestion } from "./next-hour";
export type { LaneRun, NightView } from "./night";
export { type LiveView, liveOf } from "./project-live";
export { type ProjectsView, type ProjectView, readProjects } from "./projects";
export type { QuestionCardView, QuestionExtras } from "./questions";
export { type QueueView, readFirstScreen, readQueue } from "./queue";
export type { RehearsalView } from "./rehearsal";
export { type ReleaseView, readRelease } from "./release";
export { markReport, type UnreadReports } from "./reports";
export { type RunJob, type RunStage, type RunView, readRun } from "./run";
export type { DesignRound, DesignView } from "./run-design";
export { type DiffFile, readRunDiff } from "./run-diff";
export type { FlowNode } from "./run-flow";
export type { FinalGate, PlanGate } from "./run-gate";
export { readPicture, readTryOut } from "./run-pictures";
export type { EarlierComment } from "./run-rounds";
export type { Tone } from "./run-tone";
export { readRunTranscript } from "./run-transcript";
export { readSettings, type SettingsView } from "./settings";
export { readSetup, type SetupProject, type SetupView } from "./setup";
export { readShell, type ShellView } from "./shell";
export { readToday, type TodayView } from "./today";
export { readUnsent } from "./unsent";
export { currentWorld, type Snapshot, snapshot, versionOf } from "./version";
