export const ARTS = ["autonomous", "dialog", "decision"] as const;
export type Art = (typeof ARTS)[number];

export const PRIOS = ["high", "medium", "low"] as const;
export type Prio = (typeof PRIOS)[number];

export const ORDER_FLOWS = ["quick", "planned", "designed", "report"] as const;
export type OrderFlow = (typeof ORDER_FLOWS)[number];

export type OrderState = "open" | "held" | "approved" | "running" | "waiting" | "needs-you" | "done" | "dropped";

/** Every field but title, art and prio, as written, under its lower-case name. Unknown ones are kept too. */
export type Fields = Record<string, string>;

/** An order as a file or a form gives it. */
export interface OrderDraft {
  slug: string;
  title: string;
  body: string;
  art: Art;
  prio: Prio;
  fields: Fields;
  /** What was unclear in the source, and how it was read. */
  notes: string[];
  /** The kind of list that it was read from. 0.1.0 stored none. */
  format?: string;
  /** Only for an item of a list without ids. 0.1.0 stored none. */
  listing?: Listing;
}

/** How an item stood in its file, to tell it from a later one with the same words. */
export interface Listing {
  /** The path of headings above each of its lines. */
  under: string[];
  /** How many finished items had the same words. */
  ticked: number;
}

/** What an approval, or the start of a dialog run, covers. */
export interface ApprovalScope {
  /** A hash of the text and every field but prio and due. */
  text: string;
  deploys: boolean;
  pushes: boolean;
  /** Its project lands by pull request, which publishes the branch. */
  pulls?: true;
  /** Its project had `confirm`, so the owner was told that it would wait at gate two. It does, whatever is set later. */
  confirms?: true;
  /** The schedule on which it stands. A run that has one is a turn of its order. */
  every?: string;
  /** The date that the owner was told it would wait for. */
  notBefore?: string;
  /** On a run: an unrelated repo has taken the place of the one that it was for. */
  repoReplaced?: true;
}

export interface Approval extends ApprovalScope {
  at: number;
  /** An order before it waits for this date, so it does not lapse until then. */
  usableFrom?: number;
}

/** Why an order that was approved no longer is. */
export type Voided = "edited" | "shipping" | "repo" | "lapsed" | "restored" | "schedule" | "reverted";

/** The commits that a revert order takes back. */
export interface Reverts {
  order: string;
  commits: string[];
  /** Which turn, of a standing order. */
  run?: number;
}

/** The latest turn of a standing order that has ended. */
export interface LastTurn {
  run: number;
  startedAt: number;
  endedAt: number;
  /** The latest turn that got to done. */
  doneRun: number | null;
  /** Its builder's first. */
  caveat?: string;
  /** It was skipped at this failure, which then raises no second question. */
  failure?: string;
}

/** One of the small orders that a refiner makes of a large one. `after` counts within the list. */
export interface OrderPart {
  title: string;
  body: string;
  after: number[];
  /** The owner does not want it. */
  leftOut?: boolean;
}

/** What a refiner has asked and proposed. */
export interface Refinement {
  asked: string[];
  parts: OrderPart[];
}

/** A refiner's questions as the owner has answered them, and its orders as they have edited them. */
export interface RefinedText {
  answers: string[];
  parts: OrderPart[];
}

export const WEIGHTS = ["high", "normal", "low", "rest"] as const;
export type Weight = (typeof WEIGHTS)[number];

export type OrderContent = Omit<OrderDraft, "slug" | "notes">;

/** What a hand edit did to one order. An edit holds only the parts that differ. */
export type LedgerChange =
  | { do: "add"; slug: string; draft: OrderDraft }
  | { do: "edit"; slug: string; before: Partial<OrderContent>; after: Partial<OrderContent> }
  | { do: "drop"; slug: string };

/** The issue that a note in the Inbox was made of. */
export interface NotedIssue {
  project: string;
  /** Such as "me/shop#12". */
  name: string;
  number: number;
  link?: string;
  /** Recorded before Chief closes it. If the forge counts more, that has happened. */
  timesClosedBefore?: number;
  /** Its order has landed, and Chief has closed it or found nothing to close. */
  settled?: true;
}

/** How the origin of a builder's follow-up begins. */
export const FOLLOW_UP_OF = "the builder of ";

/** The name of the flow that refines an order, and of its one stage. */
export const REFINE = "refine";
