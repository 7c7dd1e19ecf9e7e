export { copiedLogin } from "./acp/clis";
export { callAgent } from "./call";
export { programName } from "./program";
export {
  type AgentQuestion,
  type AgentRole,
  findingSchema,
  LAYERS,
  nonEmpty,
  questionSchema,
  type ReviewFinding,
  type ReviewVerdict,
  type RoleResult,
  verdictSchema,
} from "./results";
export { agentStatus } from "./status";
export { readTranscript } from "./transcript";
export type { TranscriptEntry } from "./transcript-entries";
export type { AgentReport, FileEdit, Quota, RefusedEdit } from "./types";
