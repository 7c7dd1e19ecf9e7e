import type { Finding, Plan, Rating, RefusedEdit, Verdict } from "@/lib/agents";
import type { Role } from "@/lib/config";
import type { Denial } from "@/lib/process";
import type { QuestionDraft, QuestionKind, Ruling } from "./questions";
import type { Head, Stage } from "./stage";

export type FlowName = "quick" | "planned" | "rehearsal";

/** Those that an order can have. */
export type OrderFlow = Exclude<FlowName, "rehearsal">;

export type RunStatus =
  /** Goes on as soon as there is a slot, whatever the hour. */
  | "ready"
  | "working"
  /** Chief tries again each cycle. */
  | "waiting"
  | "asking"
  /** The owner has the worktree, through `chief work`. */
  | "with-owner"
  /** Held, edited or dropped. It goes on if the same text is approved again. */
  | "stopped"
  | "replaced"
  | "done";

export const OPEN_STATUSES: RunStatus[] = ["ready", "working", "waiting", "asking", "with-owner"];

/** How far a finished order got. */
export type Delivery = "merged" | "ships-later" | "deployed" | "verified";

export interface ProbeResult {
  target: string;
  ok: boolean;
  /** What reality answered. */
  answer: string;
  namesCommit: boolean;
  at: number;
}

/** What a stage saw. */
export interface Evidence {
  summary?: string;
  output?: string;
  findings?: Finding[];
  plan?: Plan;
  rating?: Rating;
  probes?: ProbeResult[];
  denials?: Denial[];
  /** The commit of main that was landed, reviewed for release or deployed. */
  commit?: string;
  /** What was live before. Null: nothing was. */
  live?: string | null;
  delivery?: Delivery;
  /** The owner did it: built the change in the terminal, or merged the branch. */
  byHand?: boolean;
}

export interface Crash {
  kind: "crash";
  cause: string;
  detail: string;
  /** Set where an agent crashed. */
  by?: { agent: string; role: Role };
  timedOut?: "wall-clock" | "silence";
  /** A checkout could not be made ready. */
  setup?: boolean;
  denials?: Denial[];
}

/** An agent's model; or a project's fetch, its push, or what its checkouts download. */
export type OutageKey = `${"agent" | "fetch" | "push" | "setup"}:${string}`;

export interface Wait {
  kind: "wait";
  on: "owner-copy" | "settle" | "agent" | "budget" | "release" | "outage" | "main";
  reason: string;
  outage?: OutageKey;
}

export interface Fail extends Evidence {
  kind: "fail";
  /** For whoever must fix it. */
  feedback: string;
  /** The commit of main that fails the same check, in a flow that cannot wait for it to be mended. */
  mainFails?: string;
}

/** How a stage ended. Pass, fail and crash are the three signals. */
export type Outcome = Ending & {
  /** Verdicts that hold although another reviewer of the stage came to none. */
  heard?: Partial<Record<Role, Verdict>>;
  /** Edits that the builder's CLI refused, and that the branch still lacks. */
  refused?: RefusedEdit[];
};

type Ending =
  | ({ kind: "pass" } & Evidence)
  | ({ kind: "skipped"; summary: string } & Evidence)
  | Fail
  | Crash
  | Wait
  | ({ kind: "ask"; question: QuestionDraft } & Evidence)
  /** The ground moved, or the call ran out of its cap: look again, from `from` on if given. What is `paid` for, the budget bounds. */
  | { kind: "again"; summary: string; from?: Stage; paid?: boolean }
  /** The deploy or its acceptance failed: roll back, then ask. */
  | ({ kind: "broken"; summary: string } & Evidence)
  | { kind: "interrupted" };

/** The owner's word, between stages. */
export interface Ruled {
  kind: "ruling";
  ruling: Ruling;
  /** The kind of question that it answers; null for a note. */
  answers: QuestionKind | null;
  /** For the agent that goes on. */
  text: string | null;
}

/** A line of a run's journal. Without an outcome it is an intent: the stage is at work, or was when Chief died. */
export interface Entry {
  id: number;
  stage: Stage;
  outcome: Outcome | Ruled | null;
  /** The branch as the stage left it. */
  head: Head | null;
  workedMs: number;
}

/** A worktree as `copy` and `setup` left it, so that their files are never committed. */
export interface Baseline {
  at: number;
  gitDir: string;
  /** The owner has been working in it, and may still be there. */
  withOwner?: boolean;
  copied: string[];
  ignored: string[];
  /** Path to a hash of its content. */
  changed: Record<string, string>;
  /** Path to its git folder and commit. */
  submodules: Record<string, { gitDir: string; commit: string }>;
}

export type DeployPhase = "pushing" | "running" | "ran" | "accepted" | "failed";
