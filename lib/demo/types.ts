import type { ReviewFinding } from "@/lib/agents";
import type { Art, Fields, LineComment, Prio, Weight } from "@/lib/types";

/** Replaces `from` with `to`. Without `from`, `to` is added at the end of the file, which need not exist. */
export type DemoEdit = [file: string, to: string] | [file: string, from: string, to: string];

/** A fault in the builder's first draft. It is found for as long as `at` stands in the file, and one is fixed per round. */
export interface Flaw {
  foundBy: "check" | "reviewer" | "security-reviewer";
  severity: ReviewFinding["severity"];
  text: string;
  file: string;
  at: string;
  /** What replaces `at`. A low finding stays. */
  fix?: string;
  /** Those with the same number are fixed together. */
  round?: number;
}

/** What the designer, the critic and the tester of a designed order do. */
export interface DesignScript {
  requirements: string[];
  paragraphs: string[];
  findings: [layer: ReviewFinding["layer"], text: string][];
  /** Each audit reports this many of the findings, from their end. */
  counts: number[];
  tests: DemoEdit[];
  covers: { requirement: number; test: string }[];
}

/** What the scripted agent does with one order. */
export interface Script {
  edits?: DemoEdit[];
  /** What the builder says of its first draft. Without it, it names the files. */
  summary?: string;
  subject?: string;
  caveats?: string[];
  ownerSteps?: string[];
  flaws?: Flaw[];
  design?: DesignScript;
  /** The builder asks this first. The first option is the one that it recommends. */
  question?: { text: string; why: string; options: Record<string, DemoEdit[]> };
  /** New files that the builder's CLI refuses to write. */
  refusedEdits?: { path: string; text: string }[];
  /** A line comment at gate two, and what the builder makes of that line. */
  comment?: Omit<LineComment, "removed"> & { fix: string };
  advice?: string;
  report?: string;
  refinement?: { questions: string[]; orders: { title: string; body: string; after: number[] }[] };
  followUp?: { title: string; body: string };
}

/** What the owner did with an order before the visitor came. */
export type OrderHistory =
  | { was: "run"; nightsAgo: number }
  /** It ran last night while the owner had this edit open, and they then committed it. */
  | { was: "overtaken"; by: DemoEdit[]; message: string }
  /** They started it, and sent it back from gate two with its comment. */
  | { was: "sent-back" }
  /** It stopped at a question one night, and went on the next over what was asked. */
  | { was: "ruled" }
  | { was: "approved" }
  /** It was marked for refining last night. */
  | { was: "refined" }
  /** It was approved for last night, and could not start. */
  | { was: "blocked" }
  | { was: "edited"; addition: string }
  | { was: "held"; days?: number }
  | { was: "decided" }
  | { was: "dropped" }
  | { was: "proposed"; origin: string };

export interface DemoOrder extends Script {
  title: string;
  body: string;
  /** Autonomous unless it says otherwise. */
  art?: Art;
  prio?: Prio;
  fields?: Fields;
  attachment?: { name: string; text: string };
  dueInDays?: number;
  daysOld: number;
  history?: OrderHistory;
}

export interface DemoProject {
  name: string;
  branch?: string;
  briefing: string;
  /** Since the owner's last commit. */
  daysIdle: number;
  /** Whether it deploys, and what its probe can tell. */
  probe?: "names-commit" | "command" | "only-exists";
  /** Its builder is the script in the place of Claude Code, and so gets MCP servers. */
  buildsAsClaude?: true;
  /** It lands by pull request, and its host deploys each merge under this name. */
  hosted?: { deployment: string; issues: { author: string; title: string; body: string }[] };
  weight?: Weight;
  perProject?: number;
  commitCheck?: string;
  docs?: string[];
  /** The owner set this preview command last night. Earlier runs have none, as each takes seconds. */
  preview?: string;
  files: Record<string, string>;
  /** What its tests talk to, and the variable that has its address. */
  service?: { run: string; variable: string };
  /** It has an origin, which got this commit from another machine yesterday. */
  pushedElsewhere?: { edit: DemoEdit; message: string };
  /** The owner committed this yesterday, and main has failed its check since. */
  breakingCommit?: { file: string; from: string; to: string; message: string };
  /** The owner committed this yesterday, and the secret scan stops it. */
  leakingCommit?: { edit: DemoEdit; message: string };
  /** The owner imported this task file some days ago, and has made these edits to it since. */
  imported?: { file: string; edits: DemoEdit[] };
  /** By slug. */
  orders: Record<string, DemoOrder>;
}
