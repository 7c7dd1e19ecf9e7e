import type { Prio } from "@/lib/types";
import { meansFinished, nearlyMeansFinished, progressOfHeading } from "../progress";
import { isDistant, topicOf } from "../topics";
import { doubtUnder } from "./doubts";
import {
  evidenceUnder,
  type HeadedAs,
  isAboutTheList,
  isRejected,
  isSubject,
  isWorkHeading,
  saysOpen,
} from "./headings";
import { prioOfHeading } from "./priority";
import { offersHelp } from "./walkthrough";

/** What the headings and parents above a block make of it. */
export interface Place {
  subjects: string[];
  /** All of their names, whether or not they are subjects. */
  headings: string[];
  /** `marked`: by a remark or a tick next to the heading's name, which an open box outweighs. */
  finished: boolean | "marked";
  /** Under a heading of future work. */
  future: boolean;
  /** Why nothing here is an order. */
  allAre: string | null;
  /** Why nothing here but a box is an order. */
  plainAre: string | null;
  /** Why an unmarked line here may be no order. */
  doubt?: string;
  /** The same, by what leads up to its list. Then even a line that reads as a command is in doubt. */
  leadIn?: string;
  prio?: Prio;
  headed: boolean;
  /** What the nearest heading or label shows of its list. */
  headedAs: HeadedAs;
  /** Under a heading that is nearly "Done". */
  mayBeDone?: boolean;
  /** Its place shows that it is open work. */
  evident?: boolean;
  /** Under a heading such as "Troubleshooting". */
  helps?: boolean;
  /** Between the title and the first heading. */
  underTitle?: boolean;
}

export const TOP: Place = {
  subjects: [],
  headings: [],
  finished: false,
  future: false,
  allAre: null,
  plainAre: null,
  headed: false,
  headedAs: null,
};

/** The place under a heading, a label or a parent item of this name. */
export function under(name: string, place: Place): Place {
  const topic = topicOf(name);
  const progress = progressOfHeading(name);
  const isDone = meansFinished(name);
  const future = isWorkHeading(name);
  const reopens = place.finished === "marked" ? future || progress === "open" : saysOpen(name) && !isDistant(name);
  const inherited = reopens ? false : place.finished;
  const helps = offersHelp(name);
  const isNotes = helps || isAboutTheList(name);
  const explains = topic === "guide" && /legend|template|contents|key$|how to|levels|definitions|format$/i.test(name);
  const allAre =
    (topic === "criteria" && "a criterion") ||
    (explains && "an explanation of the file") ||
    (isRejected(name) && "under a heading of rejected work") ||
    null;
  const plainAre =
    (isNotes && "a note") || (topic === "past" && !isDone && "under a heading of finished work") || place.plainAre;
  return {
    subjects: isSubject(name) && !isDone ? [...place.subjects, name] : place.subjects,
    headings: [...place.headings, name],
    finished: isDone || inherited || (!future && progress === "done" && "marked"),
    future: future || (place.future && !isNotes),
    allAre: place.allAre ?? allAre,
    plainAre: future ? null : plainAre,
    doubt: future ? undefined : (doubtUnder(name) ?? place.doubt),
    leadIn: future ? undefined : place.leadIn,
    prio: prioOfHeading(name) ?? place.prio,
    headed: true,
    helps: helps || (place.helps && !future),
    // What a finished part names as next may have been done since.
    headedAs: place.finished ? "unknown" : evidenceUnder(name, place.headedAs),
    mayBeDone: place.mayBeDone || nearlyMeansFinished(name),
  };
}
