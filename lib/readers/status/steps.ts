import { isCommand } from "../commands";
import { dateIn, startsWithDate } from "../dates";
import { means, mentions } from "../languages";
import { meansFinished, namesOnlyAState, saysItIsOver } from "../progress";
import { isFutureWork, isList, isRuledOut, type Topic } from "../topics";
import { anyOf, isPlaceholder, labelOf, readPair, wordCount, wordsOf } from "../words";
import type { Finding } from "./finding";

const ABOUT_A_STEP = anyOf(`
  (total )?estimated? (\\S+ )?(time|effort|duration|completion|timeline)( .+)?, (time )?estimate, effort, duration, eta, timeline, priority, complexity,
  target, (target|due|start) date, deadline, assignee, dependencies, depends on, prerequisites?, impact, why, reason, rationale, location,
  purpose, files?, url, commit, (\\S+ )?notes?, benefits?, risk, (expected|success) (\\S+ )?(results?|outcomes?|output|criteria), expected, workaround, (root )?cause,
  (standing )?(rules?|constraints?|guardrails?), context, background, acceptance( criteria)?, done when`);

/** "Signups: 0" or "Load time: <2s" is a measure, though it has a box. */
const A_FIGURE = /^[^:]{1,40}: ([<>≤≥] ?\S{1,8}( for \S+)?|[$€]?\d[\d,.]*[A-Z]{0,2})$/;

const NOTHING_LEFT =
  /^\P{L}*(all( \S+){0,5}|everything|project|milestone) (are |is |ha(ve|s) been )?(now )?(complete|completed|done|finished|shipped|implemented)\P{L}*$|^\P{L}*(none|nothing|n\/a) ?[(,:]? ?(all|everything|project|milestone|yet|currently|left|for now|at)\b|^\P{L}*no (\S+ ){1,4}(remains?|left|pending|planned|in (progress|flight))\b/iu;

const ALL_IS_WELL =
  /^\P{L}*((the )?(project|app|application|system) is (\S+ )?(ready|stable|functional|operational)|no (known|critical|major|open|outstanding|further) \S+)\b(?!.*\b(but|except)\b)|(タスク|課題|作業)は(特に)?(なし|ありません)。?$/iu;

/**
 * The steps that the file lists as such, and then what it marks as open elsewhere.
 * The weaker a source, the sooner it gives way: a doubtful mark to any such step, and a passing mention to a plan.
 */
export function stepsOf(findings: Finding[]): Finding[] {
  const named = findings.filter(({ topic, text }) => isFutureWork(topic) && !isRemark(text));
  const hasPlan = named.filter(({ rank, list }) => rank === "plan" || (!rank && list !== undefined)).length > 1;
  const isOpen = ({ progress }: Finding) => progress === "open" || (progress === "doubtful" && named.length === 0);
  const marked = findings.filter(
    (each) => isOpen(each) && !isList(each.topic) && !namesOnlyAState(each.text) && !A_FIGURE.test(each.text),
  );
  return [
    ...named.filter(({ rank }) => rank !== "distant"),
    ...named.filter(({ rank }) => rank === "distant"),
    ...marked,
  ].filter(({ rank }) => !hasPlan || rank !== "passing");
}

const SHOUTS_IT_IS_OVER =
  /^[([][Rr]esolved\b|\((resolved|fixed|done) (on |in )?\d[^)]*\)\.?$|^(Phase|Milestone|v)\s?[\d.]+ (shipped|completed|released) (on|in) |(^|[-–—:\]] )(RESOLVED|IMPLEMENTED|FIXED)\b|✅(?!.*(PARTIAL|NEAR))\P{Ll}*(DONE|COMPLETED?|IMPLEMENTED|FIXED)\b/u;
const STATES_IT_IS_OVER =
  /^(?![^.:;]*\b(if|when|once|until|after|that|whether|sure|confirm|no|not)\b)[^:;,]{1,80} (is|are|was|were|has been|have been) (now |all |already |fully )?((feature|code).)?(completed?|done|finished|shipped|delivered)\b(?!.*\b(next|but|except|remain\w*|need\w*|still|now|only)\b)/i;
const meansDone = (text: string) => mentions("done", wordsOf(text)) || /\b(complete|done)\P{L}*$/iu.test(text);
const REPORTS_WORK = /^(?!.*\b(be|being|no|not|when|once|as|until|partially)\b)[\w ]+ (completed|implemented)[.:]?$/i;

/**
 * Its own words say that it is over, though it has an open box or stands in the list `under`.
 * "Audit completed" says so only among work under way: with a box or among next steps it is a goal.
 */
export function tellsOfThePast(line: string, under: Topic | null): boolean {
  const text = line.slice(0, 300);
  if (/~~\W*(done|fixed)\b/i.test(line) || saysItIsOver(text) || SHOUTS_IT_IS_OVER.test(text)) return true;
  if (under === null) return false;
  // A line that was appended to the file as to a log.
  if (startsWithDate(text)) return /^\P{L}*\d:\d\d\P{L}*\p{L}{3,}ed\b/u.test(text);
  if (text.split(/ [-–—→]+ /).some(meansFinished)) return true;
  if (isCommand(text)) return false;
  const [opening = ""] = text.split(/[:：。]|\. /);
  // In other languages, a word for "done" may as well name a goal. A cheer or "already" tells them apart.
  const isReported = /^🎉|^\P{L}*(已|ya |já |déjà |bereits |уже |이미 )/iu.test(opening) && meansDone(opening);
  const isTicked =
    /[✅✔✓]|\p{Ll} DONE\b/u.test(opening) &&
    !/[→⏳❌🚧🔄⚠]|\b(next|but|remain\w*|pending|need\w*|still|not)\b/iu.test(text);
  const isAlready = /^\P{L}*already (merged|done|shipped|fixed|deployed|implemented|completed?)\b/iu.test(opening);
  return (
    STATES_IT_IS_OVER.test(text) ||
    isTicked ||
    isAlready ||
    isReported ||
    (under === "doing" && REPORTS_WORK.test(text))
  );
}

/** "Effort: 2 days", a date, a pointer and "All phases complete" stand among steps or blockers, and are none. */
export function isRemark(text: string): boolean {
  const label = readPair(text)?.label ?? "";
  return (
    ABOUT_A_STEP.test(labelOf(label)) ||
    (wordCount(label) <= 3 && isRuledOut(label)) ||
    means("rules", labelOf(label)) ||
    (text.length < 20 && wordCount(text) < 2 && dateIn(text) !== null) ||
    /^[\w./-]+\.md$|^(see|refer to|tracked in|listed in|ver|voir|siehe|см\.) .{0,40}(\.md|below|above|sec[ct]i[oó]n)/iu.test(
      text,
    ) ||
    isPlaceholder(text) ||
    /^not (yet )?(started|begun)( yet)?\.?$/i.test(text) ||
    ALL_IS_WELL.test(text.slice(0, 200)) ||
    NOTHING_LEFT.test(text.slice(0, 200))
  );
}
