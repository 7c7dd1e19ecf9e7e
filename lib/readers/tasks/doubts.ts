import { mentions } from "../languages";
import { isEntry } from "../markdown/outline";
import type { Block, Entry } from "../markdown/types";
import { anyOf, labelOf, wordCount } from "../words";

const VERBS = anyOf(`
  add, adjust, allow, ask, audit, automate, avoid, build, bump, buy, cache, call, change, check, choose, clean, cleanup, complete, configure, connect,
  consider, convert, create, decide, define, delete, deploy, design, detect, disable, display, do, document, drop, enable, ensure, explain, explore,
  export, extend, extract, figure, find, finish, fix, generate, get, give, handle, hide, implement, import, improve, include, install, integrate,
  investigate, learn, let, load, look, make, maybe, merge, migrate, move, optimi[sz]e, port, prepare, prevent, provide, publish, put, read, redesign,
  reduce, refactor, release, remove, rename, replace, research, review, rework, rewrite, run, save, send, set, setup, ship, show, simplify, split,
  start, stop, store, support, switch, test, think, track, try, update, upgrade, use, validate, verify, write`);

const DESCRIBING = anyOf(`
  ((system|technical|software|high level|overall|proposed|project|data|database|file|folder|directory) )?(architecture|structure|schema|data model|specs?|specification),
  (system|technical|software|high level|overall|proposed) design, design (goals|principles|overview|considerations|rationale), (\\S+ )?(approach|rationale|motivation),
  how .+ works?, how to .+, why( .+)?, (current|existing) (behaviou?r|implementation|setup|features|situation), (\\S+ )?(examples?|commands|parameters|findings|observations|considerations),
  pros, cons, trade ?offs, alternatives( considered)?, risks, prerequisites, glossary, faq, stack, technolog(y|ies)( used)?, licen[sc]e, credits, authors?, contributing, contacts?`);

const NAMES_WORK =
  /\b(to.?dos?|tasks?|bugs?|issues?|problems?|fix(es)?|features?|improve\w*|enhance\w*|ideas?|things|stuff|work|plan\w*|priorit\w+|phase|milestone|need\w*|should|must|want\w*|would|will|left|missing|remain\w*|add\w*|implement(ed)?)\b/i;
const WISH_OR_FAULT =
  /\?|n['’]t\b|\b(should|needs?|must|could|would|want|maybe|to ?do|not|no|never|too|still|only|wrong|broken|slow|missing|ugly|bad|fails?|crash\w*|bugs?|errors?)\b/i;
const STATEMENT =
  /^(we|it|this|these|they|there) \w|^(the|each|every|all|an?|our) (\S+ ){1,4}(is|are|was|were|has|have|uses|runs|holds|stores|contains)\b|^(uses|supports|runs|stores|provides|contains|added|fixed|implemented|removed|updated|created) /i;
const RULE = /^\P{L}*(always|never|do not|don.t ever)\b/iu;
const CODE = /^(\/\/|\/\*|\*\/|"\w+": |[\w.]+ = \S)|(^|[=:)] ?)\{$|^[\]})]+[,;]?$/;

/** Tasks seldom have more levels of steps. */
const MAX_DEPTH = 5;

function isDeeperThan({ children }: Entry, levels: number): boolean {
  return levels === 0 || children.some((child) => isEntry(child) && isDeeperThan(child, levels - 1));
}

export const looksLikeCode = (line: string) => CODE.test(line.slice(0, 200));

/** "Add a cache" is work wherever it stands. */
export function isCommand(text: string): boolean {
  const opening = text.slice(0, 100);
  return [opening, opening.replace(/^[^:]*:/, "")].some((part) => {
    const [verb = "", object] = labelOf(part).split(" ");
    if (mentions("command", labelOf(part))) return true;
    return object !== undefined && VERBS.test(verb) && !/^(is|are|was|has|uses|of)$/.test(object);
  });
}

/** Why the lines under this heading or label may only describe something. */
export function doubtUnder(name: string): string | undefined {
  return DESCRIBING.test(labelOf(name))
    ? "It stands under a heading that describes things, so it may be a note."
    : undefined;
}

/** "This design lets us:" is finished by the list under it. */
export function doubtAfter(sentence: string): string | undefined {
  const explains = wordCount(sentence) > 3 && /\b(this|these|it|we|us|is|are|has|have)\b/i.test(sentence.slice(-300));
  return explains && !NAMES_WORK.test(sentence.slice(-300)) && !isCommand(sentence)
    ? "Its list goes on from a sentence that explains something, so it may be a note."
    : undefined;
}

/**
 * What speaks against the unmarked entries among these blocks.
 * `besideTasks`: the file has its tasks under another heading. `amongProse`: it is more of a text than a list.
 */
export function doubtAbout(
  blocks: Block[],
  headings: string[],
  { besideTasks, amongProse }: { besideTasks: boolean; amongProse: boolean },
): string | undefined {
  const entries = blocks.filter(isEntry);
  const items = entries.filter(({ kind }) => kind === "item");
  const list = (items.length > 0 ? items : entries).slice(0, 50);
  const share = (test: (entry: Entry) => boolean) => list.filter(test).length / list.length;
  if (share(({ text }) => RULE.test(text.slice(0, 200))) >= 1 / 2 && list.length > 1)
    return "Its list reads as standing rules, so it may be no task.";
  if (headings.some((name) => NAMES_WORK.test(name)) || share(({ text }) => isCommand(text)) >= 1 / 3) return undefined;
  if (share(({ text }) => STATEMENT.test(text.slice(0, 200)) && !WISH_OR_FAULT.test(text.slice(0, 500))) >= 1 / 2)
    return "Its list says how things are, not what to do, so it may be a note.";
  if (share(({ text }) => /^(<?https?:\S+|\[[^\]]+\]\(\S+\)\.?|\/\w+\/.{0,30})$/.test(text)) > 1 / 2)
    return "Its list is one of links or paths, so it may be a note.";
  if (share((entry) => isDeeperThan(entry, MAX_DEPTH)) > 1 / 2)
    return "Its list branches like a flow chart, so it may be a note.";
  if (amongProse && share(({ text }) => WISH_OR_FAULT.test(text.slice(0, 500))) < 1 / 2)
    return "The file is more of a text than a list, so this may be a note.";
  return besideTasks && share(({ text }) => WISH_OR_FAULT.test(text.slice(0, 500))) < 1 / 3
    ? "The file lists its tasks under another heading, so this may be a note."
    : undefined;
}
