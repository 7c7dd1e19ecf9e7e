import type { RefusedEdit, ReviewFinding, ReviewVerdict } from "@/lib/agents";
import type { Denial } from "@/lib/process";
import type { Design, Plan } from "./planning";
import type { Preview } from "./preview";
import type { QuestionDraft, QuestionKind, Ruling } from "./questions";
import type { BranchHead } from "./stage";
import type { TestResults } from "./tests";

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

/** How far a finished order has got. `not-live`: it was live, and production has gone back since. */
export type Delivery = "merged" | "ships-later" | "deployed" | "verified" | "not-live";

export interface ProbeResult {
  target: string;
  ok: boolean;
  /** What the probe returned. */
  answer: string;
  namesCommit: boolean;
  /** The text that it looked for. */
  wanted?: string;
  /** It failed for lack of the content alone, in an answer that was healthy. */
  lacking?: boolean;
  /** For a `deployment` probe: how the host's build stands, or why its forge was not read, and the host's log. */
  host?: { state: "pending" | "success" | "failure" | "unreachable" | "refused"; link?: string };
  at: number;
}

/** What any stage may say of how it went. */
interface Remarks {
  summary?: string;
  output?: string;
}

/** What the builder knows and the owner must. Each build's evidence has the whole lists, with those of earlier rounds. */
export interface BuilderNotes {
  caveats: string[];
  /** To be done by hand before the change goes live. */
  ownerSteps: string[];
}

/** Each stage has an evidence type of its own. These keys mean the same in all of them, so the journal can show them. */
export interface SharedEvidence extends Remarks, Partial<BuilderNotes>, Partial<Design> {
  plan?: Plan;
  findings?: ReviewFinding[];
  probes?: ProbeResult[];
  denials?: Denial[];
  /** The commit of main that it was about. */
  commit?: string;
  /** The owner did this stage's work. */
  byHand?: boolean;
  /** Nothing but the owner's answer says so. */
  byWord?: boolean;
  /** That answer was that main has the work in another form. */
  reworked?: boolean;
  delivery?: Delivery;
  tests?: TestResults;
  /** What the tester has written, changed or deleted. */
  testFiles?: string[];
  /** In Markdown. */
  report?: string;
  preview?: Preview;
}

export interface Crash {
  kind: "crash";
  cause: string;
  detail: string;
  /** Set where an agent crashed. */
  by?: { agent: string; role: string };
  timedOut?: "wall-clock" | "silence";
  /** A checkout could not be made ready. */
  setup?: boolean;
  /** One of the project's services did not start, or died. */
  service?: boolean;
  /** The check gives no result on untouched main either. */
  onMainToo?: boolean;
  denials?: Denial[];
}

/** An agent's model; or a project's fetch, its push, what its checkouts download, a server that its check uses, its probes, or its forge for a probe or for issues. */
export type OutageKey = `${"agent" | "fetch" | "push" | "setup" | "check" | "probe" | "forge" | "issues"}:${string}`;

export interface Wait {
  kind: "wait";
  on:
    | "owner-copy"
    | "settle"
    | "agent"
    | "budget"
    | "outage"
    | "main"
    /** A landed order wants a release, or rides along with whichever comes next. */
    | "release"
    | "later-release"
    /** A release waits for a probe to answer, or for main to get a fix or a revert. */
    | "production"
    | "commit"
    /** A release has gone out, and the host is still building it. */
    | "host"
    /** For CI, a merge queue or the forge's own work. */
    | "pull-request";
  reason: string;
  outage?: OutageKey;
}

export type Fail<Evidence = SharedEvidence> = Remarks &
  Partial<Evidence> & {
    kind: "fail";
    /** For whoever must fix it. */
    feedback: string;
    /** The stage that must, where that is not the stage's own `backTo`. */
    backTo?: string;
    /** The commit of main that fails the same check, in a flow that cannot wait for it to be fixed. */
    mainFails?: string;
  };

/** How a stage ends that has come to no verdict. */
export type NoVerdict =
  | Crash
  | Wait
  | { kind: "ask"; question: QuestionDraft }
  /** Something has changed, or a call reached its cap: go on, from the stage `from` if given. The budget bounds what is `paid`. The passes of the `stale` stages no longer hold. With `alone`, no other order of the project works beside it from now on. */
  | { kind: "again"; summary: string; from?: string; paid?: boolean; stale?: string[]; alone?: true }
  | { kind: "interrupted" };

/** How a stage ended. Pass, fail and crash are the three signals. */
export type Outcome<Evidence = SharedEvidence> = (
  | ({ kind: "pass" } & Remarks & Evidence)
  | ({ kind: "skipped"; summary: string } & Remarks & Partial<Evidence>)
  | Fail<Evidence>
  | ({ kind: "ask"; question: QuestionDraft } & Remarks & Partial<Evidence>)
  /** Production may be broken: roll back, then ask. */
  | ({ kind: "broken"; summary: string } & Remarks & Partial<Evidence>)
  | (Extract<NoVerdict, { kind: "again" }> & Pick<SharedEvidence, "probes">)
  | Exclude<NoVerdict, { kind: "ask" | "again" }>
) & {
  /** Verdicts that hold although another reviewer of the stage came to none, by role. The key is stored. */
  heard?: Record<string, ReviewVerdict>;
  /** Edits that the agent's CLI refused, and that the branch still lacks. */
  refused?: RefusedEdit[];
};

/** Newer evidence for a stage's pass, as when the owner has rebased the commit that landed. It starts no stage. */
export interface AmendedEvidence extends Pick<SharedEvidence, "commit" | "delivery" | "caveats" | "ownerSteps"> {
  kind: "amended";
  summary: string;
  /** The owner has said that the run's `ownerSteps` are done. */
  stepsDone?: true;
}

/** The owner's ruling, between stages. */
export interface RulingEntry {
  kind: "ruling";
  /** `withdraw` takes back the approval of the gate that the entry names. */
  ruling: Ruling | { do: "withdraw" };
  /** The kind of question that it answers; null for a note. */
  answers: QuestionKind | null;
  /** For the agent that goes on. */
  text: string | null;
  /** A note that met an open gate. The owner may not have read what the gate showed. */
  unseen?: true;
}

/** A line of a run's journal. Without an outcome it is an intent: the stage is at work, or was when Chief died. */
export interface JournalEntry {
  id: number;
  stage: string;
  outcome: Outcome | RulingEntry | AmendedEvidence | null;
  /** The branch as the stage left it. */
  head: BranchHead | null;
  workedMs: number;
}

/** A worktree as `copy` and `setup` left it, so that their files are never committed. */
export interface Baseline {
  at: number;
  gitDir: string;
  /** The owner has been working in it, and may still be there. */
  withOwner?: boolean;
  /** Some of its files are main's for a measurement. Nothing in it is work, and it is not used again as it is. */
  swapped?: boolean;
  copied: string[];
  ignored: string[];
  /** Path to a hash of its content. */
  changed: Record<string, string>;
  /** Path to its git folder and commit. */
  submodules: Record<string, { gitDir: string; commit: string }>;
}

/** Why a file of a change may be a service's work. */
export type ServiceDoubt = "made" | "start" | "stop" | "open" | "check" | "link" | "mode" | "data";
