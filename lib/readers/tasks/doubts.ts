import { isCommand } from "../commands";
import { means } from "../languages";
import { isEntry } from "../markdown/outline";
import { plainText } from "../markdown/plain-text";
import type { Block, Entry } from "../markdown/types";
import { meansNothing } from "../progress";
import { anyOf, labelOf, wordCount } from "../words";

const DESCRIBING = anyOf(`
  ((system|technical|software|high level|overall|proposed|project|data|database|file|folder|directory|current|new) )?(structure|specs?|specification),
  (\\S+ )?(architecture|limitations|caveats|gotchas|strategy|benefits|advantages)( overview)?, (\\S+ ){0,2}(timeline|estimates?), estimated .+, expected (results?|outcomes?|behaviou?r), (root )?cause,
  (system|technical|software|high level|overall|proposed) design, design (goals|principles|overview|considerations|rationale), (\\S+ )?(approach|rationale|motivation),
  how .+ works?, how to .+, why( .+)?, (current|existing) (behaviou?r|implementation|setup|features|situation|state)( \\S+)?, (\\S+ )?(examples?|commands|parameters|findings|observations|considerations),
  ((monthly|running|total) )?costs?( breakdown)?, philosophy, flags, source of truth, results?, outcome, pros, cons, trade ?offs, alternatives( considered)?, risks, prerequisites, (\\S+ )?(requirements|description), glossary, faq, stack, technolog(y|ies)( used)?, licen[sc]e, credits, authors?, contributing, contacts?`);

const NAMES_WORK =
  /\b(to.?dos?|tasks?|bugs?|issues?|problems?|fix(es)?|features?|improve\w*|enhance\w*|ideas?|things|stuff|work|plan\w*|priorit\w+|phase|milestone|need\w*|should|must|want\w*|would|will|left|missing|remain\w*|add\w*|implement(ed)?)\b/i;
const WISH_OR_FAULT =
  /\?|n['’]t\b|\b(should|needs?|must|could|would|want|maybe|to ?do|not|no|never|too|still|only|wrong|broken|slow|missing|ugly|bad|fails?|crash\w*|bugs?|errors?)\b/i;
const LINK = /^(<?https?:\S+|\[[^\]]+\]\(\S+\)\.?|\/\w+\/.{0,30})$/;
const NAMES_A_FILE = /^[^:`]{1,30}: `[\w./-]+\.\w+`|^(`|\*\*)[\w./-]+(\.\w+|\/)\1 [-–—] /;
const CODE =
  /^(import \S+ (as|from) |from \S+ import |print ?\(|\/\/|\/\*|\*\/|"\w+": |[\w.]+ = \S)|^(const|let|var) \w+ =|^[\w$]*(\.\w+)+\(.*\);?$|^\{.*\}$|(^|[=:)] ?)\{$|^[\]})]+[,;]?$/;

/** A program with an option or a path. "git support" is a task. */
const SHELL =
  /^(sudo|docker(-compose)?|kubectl|npm|npx|yarn|pnpm|pip3?|python3?|node|git|cargo|mvn|curl|wget|ssh|apt(-get)?|brew|cd|rm|cp|mv|chmod|export) (\S+ ){0,3}(--?[a-z]|\.{0,2}\/|\S+=|\S+\.(py|js|sh)\b)|^(npm|yarn|pnpm|pip3?|apt(-get)?|brew) (install|i|run|start)\b/;

/** What a compiler, a linter, a test runner or a shell prints. */
const OUTPUT =
  /\.\w+(:\d+:\d+|\(\d+,\d+\)|:\d+: (error|warning|note))|^\d+:\d+ +(error|warning)|^(error|warning)(\[\w+\]| TS\d+)|^[\w.]*(Error|Exception): |^(Traceback \(|File ".+", line \d|at \S+ ?\(.*:\d|npm (ERR!|WARN)|\$ \w)/;

const PASTED = "It reads as the output of a program, so it may be no task.";
const GOES_ON = "Its list goes on from a sentence that explains something, so it may be a note.";

/** Tasks seldom have more levels of steps. */
const MAX_DEPTH = 5;

function isDeeperThan({ children }: Entry, levels: number): boolean {
  return levels === 0 || children.some((child) => isEntry(child) && isDeeperThan(child, levels - 1));
}

const isWishOrFault = (text: string) => WISH_OR_FAULT.test(text.slice(0, 500));
const BEHAVES =
  /^\P{L}*((it|now|always|\S+ now) )?(allows|contains|creates|displays|handles|holds|includes|keeps|limits|loads|provides|reads|returns|runs|sends|shows|stores|supports|takes|uses|validates|writes|can be) /iu;
const describesBehaviour = (text: string) => BEHAVES.test(text.slice(0, 60)) && !isWishOrFault(text);
const describesAFile = (text: string) =>
  NAMES_A_FILE.test(text.slice(0, 200)) && !isWishOrFault(text) && !isCommand(text.replace(/.*? [-–—] /, ""));

export const looksLikeCode = (line: string) => CODE.test(line.slice(0, 200)) || SHELL.test(line.slice(0, 200));

const REPORT =
  /^\P{L}*(added|fixed|implemented|removed|updated|created|changed|moved|made|wrote|built|renamed|replaced|refactored) /iu;

/** "Added …", "Fixed …": one such line may name a wish, but a list of them is a log. */
export function reportsWork(blocks: Block[]): boolean {
  const items = blocks.slice(0, 50).filter(isEntry);
  const reports = items.filter(({ text }) => REPORT.test(text.slice(0, 40))).length;
  return reports > 1 && reports * 2 >= items.length && !items.some(({ text }) => isCommand(text));
}

/** "None — all shipped in May", but not "None, except tax" or "TBD: the database". */
export function saysListIsEmpty(line: string): boolean {
  const text = plainText(line.slice(0, 300));
  const [opening = ""] = text.split(/ -+ |[–—]|[.;:,] /);
  const denies = /^(currently )?no(ne|thing|\b)|^n a$/.test(labelOf(opening)) || means("nothing", labelOf(opening));
  return denies && meansNothing(opening) && !/\b(but|except|apart from|other than|however)\b/i.test(text);
}

const NOTHING_IS_ACTIVE = anyOf(`
  (there (is|are) )?(currently )?no (active|current|open) (plan|tasks?|work)( (yet|now|right now|at the moment))?,
  no (plan|tasks?|work) (is |are )?(currently )?(active|open|in progress)( (yet|now|right now|at the moment))?`);

/** One of its sentences is "No plan is active." or "No open tasks." */
export function saysNothingIsActive(line: string): boolean {
  return line
    .slice(0, 300)
    .split(/[.:] /)
    .some((sentence) => NOTHING_IS_ACTIVE.test(labelOf(sentence)));
}

/** Code or output, and not words that someone wrote down. */
export function isPasted(line: string): boolean {
  const opening = line.slice(0, 200).replace(/`[^`]*`|https?:\S+|^\/\/|\*\*/g, "");
  const signs = opening.match(/[\d{}<>=;$|\\^_/@#%*[\]]/g)?.length ?? 0;
  return OUTPUT.test(opening) || CODE.test(opening) || (signs > 3 && signs * 5 > opening.length);
}

/** Output goes on to the end of its paragraph. `above` is the doubt about the line before. */
export function doubtOfOutput({ text, adjoins }: Entry, above: string | undefined): string | undefined {
  const goesOn = adjoins && above === PASTED && !isCommand(text);
  return goesOn || (OUTPUT.test(text.slice(0, 200)) && !isCommand(text)) ? PASTED : undefined;
}

/** "We moved the cart to Paris." and not "The cart should be faster." */
export function doubtOfStatement({ text }: Entry): string | undefined {
  const tells = /^(We|I|This|These|That|It|There|Here|So|Now|Currently)\b\S* \S+ \S+/.test(text);
  return tells &&
    !isWishOrFault(text.slice(0, 50)) &&
    !/\b(will|going to|plan|have to|like to)\b/.test(text.slice(0, 50))
    ? "This sentence tells how things are, so it may be a remark."
    : undefined;
}

/** Why the lines under this heading or label may only describe something. */
export function doubtUnder(name: string): string | undefined {
  return DESCRIBING.test(labelOf(name))
    ? "It stands under a heading that describes things, so it may be a note."
    : undefined;
}

/** "This design lets us:" is finished by the list under it. */
export function doubtAfter(sentence: string): string | undefined {
  const explains =
    wordCount(sentence) > 3 &&
    /\b(this|these|it|we|us|is|are|has|have|can be|could be|consists of|means)\b/i.test(sentence.slice(-300));
  return explains && !NAMES_WORK.test(sentence.slice(-300)) && !isCommand(sentence) ? GOES_ON : undefined;
}

/**
 * What speaks against the unmarked entries among these blocks.
 * `besideTasks`: the file has its tasks under another heading.
 */
export function doubtAbout(blocks: Block[], headings: string[], besideTasks: boolean): string | undefined {
  const entries = blocks.filter(isEntry);
  const items = entries.filter(({ kind }) => kind === "item");
  const list = (items.length > 0 ? items : entries).slice(0, 50);
  const share = (test: (entry: Entry) => boolean) => list.filter(test).length / list.length;
  if (
    list.length > 1 &&
    share(({ text }) => describesBehaviour(text)) >= 1 / 2 &&
    share(({ text }) => isCommand(text)) === 0
  )
    return "Its list says what something does, so it may be a note.";
  if (headings.some((name) => NAMES_WORK.test(name)) || share(({ text }) => isCommand(text)) >= 1 / 3) return undefined;
  if (share(({ text }) => LINK.test(text) || (headings.length > 0 && list.length > 1 && describesAFile(text))) > 1 / 2)
    return "Its list is one of links or files, so it may be a note.";
  if (share((entry) => isDeeperThan(entry, MAX_DEPTH)) > 1 / 2)
    return "Its list branches like a flow chart, so it may be a note.";
  return besideTasks && share(({ text }) => isWishOrFault(text)) < 1 / 2
    ? "The file lists its tasks under another heading, so this may be a note."
    : undefined;
}
