import { namesOnlyAState } from "../progress";
import { isFutureWork, isList } from "../topics";
import { anyOf, labelOf, readPair, wordCount } from "../words";
import { dateIn } from "./dates";
import type { Finding } from "./finding";

const ABOUT_A_STEP = anyOf(`
  (total )?estimated? (\\S+ )?(time|effort|duration|completion|timeline)( .+)?, (time )?estimate, effort, duration, eta, timeline, priority, complexity,
  (target|due|start) date, deadline, assignee, dependencies, depends on, prerequisites?, impact, why, reason, rationale, location`);

/** "Signups: 0" or "Load time: <2s" is a measure, though it has a box. */
const A_FIGURE = /^[^:]{1,40}: ([<>≤≥] ?\S{1,8}( for \S+)?|[$€]?\d[\d,.]*[A-Z]{0,2})$/;

const NOTHING_LEFT =
  /^\P{L}*(all( \S+){0,5}|everything|project|milestone) (are |is |ha(ve|s) been )?(now )?(complete|completed|done|finished|shipped|implemented)\P{L}*$|^\P{L}*(none|nothing|n\/a) ?[(,:]? ?(all|everything|project|milestone|yet|currently|left|for now|at)\b|^\P{L}*no (\S+ ){1,4}(remains?|left|pending|planned|in (progress|flight))\b/iu;

/** The steps that the file lists as such, and then what it marks as open elsewhere. A doubtful mark counts only for want of such a list. */
export function stepsOf(findings: Finding[]): Finding[] {
  const listed = findings.filter(({ topic, text }) => isFutureWork(topic) && !isRemark(text));
  const isOpen = ({ progress }: Finding) => progress === "open" || (progress === "doubtful" && listed.length === 0);
  const marked = findings.filter(
    (each) => isOpen(each) && !isList(each.topic) && !namesOnlyAState(each.text) && !A_FIGURE.test(each.text),
  );
  return [...listed.filter(({ distant }) => !distant), ...listed.filter(({ distant }) => distant), ...marked];
}

/** "Effort: 2 days", a date, a pointer and "All phases complete" stand among steps or blockers, and are none. */
export function isRemark(text: string): boolean {
  return (
    ABOUT_A_STEP.test(labelOf(readPair(text)?.label ?? "")) ||
    (text.length < 20 && wordCount(text) < 2 && dateIn(text) !== null) ||
    /^[\w./-]+\.md$|^(see|ver|voir|siehe|см\.) .{0,40}(\.md|below|above|sec[ct]i[oó]n)/iu.test(text) ||
    NOTHING_LEFT.test(text.slice(0, 200))
  );
}
