import { namesOnlyAState } from "../progress";
import { isFutureWork, isList } from "../topics";
import { anyOf, labelOf, readPair, wordCount } from "../words";
import type { Finding } from "./finding";
import { dateIn } from "./log";

const ABOUT_A_STEP = anyOf(`
  (total )?estimated? (\\S+ )?(time|effort|duration|completion|timeline)( .+)?, (time )?estimate, effort, duration, eta, timeline, priority, complexity,
  (target|due|start) date, deadline, assignee, dependencies, depends on, prerequisites?, impact, why, reason, rationale, location`);

const NOTHING_LEFT =
  /^\P{L}*(all( \S+){0,3}|everything|project|milestone) (are |is )?(now )?(complete|completed|done|finished|shipped)\P{L}*$|^\P{L}*(none|nothing|n\/a) ?[(,:]? ?(all|everything|project|milestone)\b/iu;

/** The steps that the file lists as such, and then what it marks as open elsewhere. */
export function stepsOf(findings: Finding[]): Finding[] {
  return [
    ...findings.filter(({ topic, text }) => isFutureWork(topic) && !isRemarkOnSteps(text)),
    ...findings.filter(({ topic, progress, text }) => progress === "open" && !isList(topic) && !namesOnlyAState(text)),
  ];
}

/** "Effort: 2 days", a date and "All phases complete" stand among steps, and are none. */
function isRemarkOnSteps(text: string): boolean {
  return (
    ABOUT_A_STEP.test(labelOf(readPair(text)?.label ?? "")) ||
    (text.length < 20 && wordCount(text) < 2 && dateIn(text) !== null) ||
    NOTHING_LEFT.test(text.slice(0, 200))
  );
}
