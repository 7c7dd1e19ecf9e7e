import type { Progress } from "../progress";
import type { Topic } from "../topics";

/** Where in the file something stands. */
export interface Place {
  topic: Topic | null;
  /** Under a heading of the writer's own, which makes it a statement about one part of the project. */
  nested: boolean;
  /** In the newest entry of a log. */
  newest: boolean;
  /** `field`: the value of a label such as "Status:". `detail`: under a subheading of the section that has the topic. */
  rank?: "field" | "detail";
}

export interface Finding extends Place {
  text: string;
  /** One of a list, which says little without its neighbours. */
  listed: boolean;
  /** An open box or an unfinished row counts as a next step under any heading. */
  progress: Progress | "unclear" | null;
}

export function found(
  text: string,
  { topic, nested, newest, rank }: Place,
  listed = false,
  progress: Finding["progress"] = null,
): Finding[] {
  return text ? [{ topic, nested, newest, rank, text, listed, progress }] : [];
}
