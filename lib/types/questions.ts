import type { RefusedEdit, ReviewFinding } from "@/lib/agents";
import type { Denial } from "@/lib/process";
import type { Refinement } from "./orders";
import type { BranchHead } from "./stage";

export type QuestionKind =
  | "decision"
  | "agent-question"
  | "no-change"
  | "check-failed"
  | "objection"
  | "crash"
  | "timeout"
  | "budget"
  | "conflict"
  | "landing-blocked"
  | "deploy-failed"
  | "deploy-unknown"
  | "owner-steps"
  | "acceptance-failed"
  | "setup"
  | "login"
  | "outage"
  | "stalled"
  | "missed-night"
  | "refinement"
  | "plan-approval"
  | "final-approval";

export function isGate(kind: QuestionKind): boolean {
  return kind === "plan-approval" || kind === "final-approval";
}

/** What the owner tells a run. It goes into the run's journal. */
export type Ruling =
  /** Try the stage that stopped again, or everything from `from` on. */
  | { do: "retry"; from?: string }
  /** The stages count as passed, for the commit that was shown. */
  | { do: "pass"; stages: string[]; head: BranchHead | null }
  /** `edits` settles those that the builder was refused: Chief makes these, and leaves out the others. */
  | { do: "revise"; to: string; edits?: RefusedEdit[] }
  /** Stay merged, not live, until another order's deploy ships the commit. */
  | { do: "defer" }
  /** A release may ship what it asked about: these secrets, held orders and the like. */
  | { do: "allow"; keys: string[] }
  | { do: "roll-back" };

/**
 * `replaced` marks a live commit that is not on main and that the owner lets main replace. `ship-unscanned` is on a git
 * object: one version of a file that the secret scan cannot open.
 */
export type CommitRuling = "reviewed" | "objected" | "ship-anyway" | "needs-fix" | "replaced" | "ship-unscanned";

export type Effect =
  | Ruling
  | { do: "redo" }
  /** `reworked`: it had landed, and is there in another form now. */
  | { do: "in-main"; reworked?: true }
  | { do: "hold" }
  /** `revertedIn` is the owner's commit that took the work out of main. */
  | { do: "drop"; revertedIn?: string }
  | { do: "skip-turn" }
  /** The order makes way for the parts of the question's refinement. */
  | { do: "split" }
  /** The order stays as it was before it was refined. */
  | { do: "keep-whole" }
  /** Without `orders`, all of the question's. */
  | { do: "revert"; orders?: string[] }
  | { do: "mend-main" }
  | { do: "dismiss" }
  | { do: "decide"; dependents: "go" | "hold" }
  /** Without `command` or `commit`, the owner's text gives it. */
  | { do: "set-check"; command?: string; setup?: string }
  /** The commit gets the owner's text as its message, or else is the builder's to word again. */
  | { do: "set-message"; by: "owner" | "builder" }
  | { do: "declare-live"; commit?: string | null; unsure?: true; next: Ruling }
  | { do: "grant"; denial: Denial; next: Ruling }
  | { do: "steps-done"; runs: number[] }
  | { do: "rule-commits"; ruling: CommitRuling; commits: string[] }
  | { do: "write-fix"; commits: string[]; findings: ReviewFinding[] };

export interface QuestionOption {
  key: string;
  label: string;
  detail?: string;
  recommended?: boolean;
  /** The option needs text from the owner. */
  needsText?: boolean;
  effect: Effect;
}

export interface QuestionDraft {
  kind: QuestionKind;
  /** While a question is open, everything with the same cause joins it. */
  cause: string;
  /** Null where the cause is not one project's. */
  project: string | null;
  question: string;
  /** What happened and what is safe. */
  context: string;
  /** Output or findings, shown as they are. */
  detail?: string;
  recommendation: string | null;
  options: QuestionOption[];
  /** What an answer with only text does, in a question that asks for words; see `wordsEffect`. */
  words?: Effect;
  /** Production may be broken: the project's other orders wait, and the message ignores quiet hours. */
  breaksProduction?: boolean;
  /** No order that needs this agent starts while the question is open. */
  stopsAgent?: string;
  refinement?: Refinement;
}

export const STALLED_CAUSE = "stalled";

/** How the cause of a question about an outage begins. Its orders keep trying while it is open. */
export const OUTAGE_CAUSE = "outage:";

export interface Answer {
  option: string | null;
  label: string | null;
  text: string | null;
}
