import type { Progress } from "../progress";
import type { Topic } from "../topics";

/** A piece of work, a blocker or a question that a status file names. */
export interface Finding {
  text: string;
  /** That of its own label, or of the heading over it. */
  topic: Topic | null;
  /** An open box or an unfinished row counts as a next step under any heading. `doubtful`: only a colour or a share says that it is open. */
  progress: Progress | "doubtful" | "unclear" | null;
  /**
   * `plan`: it is in a list of next steps. `distant`: it is in a roadmap or among ideas, and comes after the steps at hand.
   * `passing`: a "Remaining:" within another subject or a "Next:" after the list, which counts only for want of a plan.
   */
  rank?: "plan" | "distant" | "passing";
  /** The line of the outermost heading or label that makes a list of it. */
  list?: number;
  /** It is a line without a bullet at the end of the file. */
  signsOff?: boolean;
}

export function found(text: string, topic: Topic | null, progress: Finding["progress"] = null): Finding[] {
  return text ? [{ text, topic, progress }] : [];
}

/** The same for a part that the file names twice, as in a table and over its section, with whatever mark or number. */
export function keyOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/^[^\p{L}\d]*((phase|stage|step|task|milestone) [\d.]+\W+(?=\p{L}))?|\.$/gu, "")
    .replace(/^(high|medium|low|p\d): /, "")
    .replace(/^(implement|build|create|add|develop|implementar|desarrollar|desenvolver|crear|criar) (the |an? )?/, "")
    .replace(/( ?(\p{Extended_Pictographic}|\uFE0F))+$/u, "")
    .replace(/ [-–—]+ /g, ": ");
}
