import { type Meaning, mentions } from "./languages";
import { meansFinished } from "./progress";
import { anyOf, labelOf, someOf, withoutRemark, wordCount } from "./words";

/** What a heading, a label or a column announces. A `guide` explains the file, a `howTo` the product, and `meta` dates or names the file. */
export type Topic =
  "summary" | "about" | "next" | "doing" | "blockers" | "owner" | "past" | "criteria" | "guide" | "howTo" | "meta";

const PAST = anyOf(`
  (?!(.* )?(not|to be|partially|of|when) )(\\S+ ){0,3}(completed|done|finished|shipped|resolved|implemented|accomplished|delivered),
  (recently |already |previously )?(completed|finished|shipped|resolved|implemented|cleared|done and) .+, (fixed|closed) (\\S+ )?(issues|bugs|items|blockers|(in|since) .+),
  (\\S+ )?(bugs|issues|problems) (fixed|closed), already (working|works|there), (current )?capabilities,
  what (currently |already )?(works|is working|exists|is built)( .+)?, (works|working) (today|now), what (has been|was|we) (built|fixed|added|did), working( features)?, whats (working|new|built|been \\w+)( .+)?,
  (recent|latest) (changes|work|updates|activity|progress|commits), progress made, (\\S+ )?accomplishments, (\\S+ )?achievements, built, landed, mitigated, under control, ((session|version|change|release) )?history, change ?log`);

/** Work that is closed, though it was never done. */
const RULED_OUT = anyOf(`
  (\\S+ )?out of scope, non goals, not planned, (deliberately|intentionally) (not|left|omitted|skipped)( .+)?, rejected( \\S+)?, abandoned, superseded, descoped,
  frozen( \\S+)?, off limits, (do not|dont|not to) (touch|change|do|build|redo), not (doing|in scope|now), wont (do|fix)`);

const TOPICS: [Topic, RegExp][] = [
  [
    "owner",
    anyOf(`
      what needs you .+, (what )?needs? (you|me|owner|human|your \\w+|a decision|decisions?|input|attention), (waiting|blocked) (on|for) (you|me|(the )?(owner|user|human)),
      for (you|the owner), open (\\S+ )?questions?( .+)?, questions?( for (?!test).+)?, (open|pending) decisions?( for .+)?, (\\S+ )?decisions? (needed|required|pending|to make),
      (owner|human|manual) (actions?|decisions?|steps), (owner|human|user|manual) (actions?|input|decisions?|steps) (needed|required|items), (awaiting|waiting for) (your |a )?(decisions?|approval|input), (unresolved|unanswered|outstanding|pending|remaining) questions,
      (\\S+ )?questions (still )?to (be )?(resolved?|answer(ed)?|decided?|clarify|clarified|settled?|discuss(ed)?|address(ed)?|ask), actions? (required|needed),
      (\\S+ ){0,2}required actions?, what you (need|have) to do, what (i|we) need from you, your (turn|call), (\\S+ )?needed from (you|(the )?(owner|user|human))`),
  ],
  [
    "blockers",
    anyOf(`
      (?!(.* )?(non|no|not|potential|possible|ad|popup|former|past|previous|old|cleared) )(\\S+ ){0,4}(blockers?|impediments?|roadblocks?|show ?stoppers?|obstacles|barriers)( .+)?,
      (currently |still )?blocked( \\S+){0,3}, blocking( (issues?|items|problems|bugs))?, what(s| is) (block(ed|ing)|stuck|in the way|holding)( .+)?,
      waiting( (on|for)( .+)?)?, stuck( on)?`),
  ],
  [
    "doing",
    anyOf(`
      ((work|tasks?|features|items|currently|whats|what is) )?(in (progress|flight|development)|ongoing|underway)( \\S+)?, wip, doing, under (development|construction),
      (active|current) tasks, active (development|work), partially (done|implemented|completed?)`),
  ],
  [
    "next",
    anyOf(`
      ((immediate|recommended|suggested|planned|best|possible|potential|proposed|likely|exact|concrete|optional|the|our|my|for|up|coming|do) ){0,2}next(?! (js|auth|(review|update|meeting)( date)?$))( .+)?,
      .+ next (steps?|actions?|tasks?|work|moves|priorit(y|ies)), what(s| is| comes| to \\w+| we \\w+)? (still )?(next|left|missing|remains|remaining|pending|planned|open|not (yet )?(done|built|implemented))( .+)?,
      what ha(ve|s) \\S+ not( yet)? (done|built|finished)( .+)?, (deferred|postponed|moved) (to|until) (v|\\S*version|\\S*release|phase|next .+),
      (\\S+ )?to ?dos?( .+)?, (?!time|days|budget|estimated)(\\S+ )?(upcoming|remaining|outstanding|unfinished|incomplete|backlog)( \\S+){0,3}, (\\S+ )?roadmap, (planned(?! vs)|pending|(for )?future(?! proof))( .+)?,
      (?!time|days|budget|estimated|(.* )?(not|no|non|as) )(\\S+ ){1,3}(next|remaining|pending|outstanding|planned|to ?dos?|backlog),
      (\\S+ ){0,2}(still|left|yet) (to|needs?|needed|requires?|required|missing|open|worth|pending|outstanding)( .+)?, (\\S+ ){0,2}to (be )?(build|built|implement(ed)?|fix(ed)?|add(ed)?|done|finish|address|resolve),
      (\\S+ ){0,2}(features|enhancements|improvements|tasks|items|work|steps) (left|to (do|complete)),
      what needs (?!you).+, what(s| is) needed, needs? (implementation|work|fixing|doing|testing|completion), (\\S+ )?work (needed|required|ahead), required (work|fixes),
      (potential|possible|optional|suggested|proposed|recommended|immediate) (\\S+ ){0,2}(improvements|enhancements|features|actions?), (immediate )?action plan, in plan, on deck, tomorrow,
      (\\S+ ){0,3}not yet .+, not (yet )?(started|done|implemented|built|completed?|finished)( (yet|features|items))?, unimplemented( \\S+){0,3},
      missing, (\\S+ )?missing (features|pieces|parts|components|functionality|implementations?), (\\S+ )?action items, coming (up|soon), left, queued?,
      open( (tasks|items|work|points|threads|loops|gates|gaps|issues|bugs|follow ?ups))?, loose ends, (work|task) queue, in queue, things left, gaps to close,
      (\\S+ )?(improvements|enhancements|features|fixes|changes) needed, where to (resume|pick up|continue), to resume, to (verify|check|review)( .+)?, follow ?ups?( \\S+)?, later, soon, someday( maybe)?, (\\S+ )?ideas, wish ?list, nice to haves?, (short|medium|long) term( \\S+)?,
      (current )?priorities, (\\S+ ){1,2}for (the )?next (session|sprint|week|phase|release), before (production|launch|release|going live|submission|shipping),
      (\\S+ )?(things|features|stuff|what) (that )?(i|we|id|wed) (still )?((want|need|have|plan|(would )?like) to|should|must|could) \\w+, (things|stuff) to \\w+,
      areas (for|of) improvement, (enhancement|improvement) opportunities,
      (immediate|top|near term) (priorit(y|ies)|actions|tasks)( order)?, (resume|pick up|start|continue) (from )?here, resume (with|command)`),
  ],
  [
    "summary",
    anyOf(`
      ((current|present|latest|honest|project|overall|implementation|development|v|mvp) )*(status|state|progress|health)( (so far|of (play|the project)|summary|overview|snapshot|dashboard|update|report|today|now|as of.*|at a glance|bar))?, current \\S+ (status|state),
      (executive )?summary, summary of progress, in (short|brief|one (line|sentence|paragraph)), one liner, (the )?short version, (project|current) snapshot, current (reality|truth), overall( (completion|assessment))?, (quick|final|(project )?completion|one (line|paragraph)) (status|summary), bottom line, headline, verdict,
      (current|active|present) (work |development |session )?(phase|focus|position|situation|activity|issue|problem|task|work|goals?|objectives?|milestone|sprint|stage|step|context|checkpoint|release|mode|iteration|direction)( .+)?,
      ((product|project|development|main|todays|this (week|sprint)s?) )?focus, (currently |now |what (were|youre|im|we are|i am) (currently )?)?working on( now)?, progress status, tl dr, tldr, (right )?now, current(ly)?, at a glance, snapshot,
      what have \\S+ (done|built) .*so far, where (we are|we stand|things (stand|are)|(it|the \\w+) (stands|is)|(i|we) left off)( .+)?`),
  ],
  ["about", anyOf("(project )?(overview|description|goal), project summary, about, what (this|it) is")],
  [
    "criteria",
    anyOf(`
      ((acceptance|success|exit|completion|done) )?criteria( .+)?, acceptance, success (metrics|indicators)( .+)?, kpis?, (requirements? )?traceability, definition of done, done when`),
  ],
  [
    "guide",
    anyOf(`
      (table of )?contents, toc, (\\S+ )?legend, (status |symbol |priority )?key, (priority|severity|status) (levels|definitions|labels|values), (\\S+ )?template, (task|item|entry) format, (path |naming )?conventions,
      how (to (use|update|read|contribute)|this)( .+)?, usage( examples?)?, (?!project )(\\S+ )?(references?|resources|links), see also, related( (docs|documents|documentation|files))?, contributing, instructions`),
  ],
  [
    "howTo",
    anyOf(`
      how to .+, to (run|use|launch|try|reproduce) .+, running (the \\S+|locally|tests), quick ?start( guide)?, getting started, troubleshooting( guide)?, (useful|quick|common|key|helpful|development) commands, need help, if (you get stuck|something (goes wrong|breaks)), (\\S+ )?instructions, (testing|setup|deployment) guide`),
  ],
  [
    "meta",
    anyOf(`
      (last )?(updated?|modified|edited|reviewed|verified)( (on|at|by))?, (\\S+ )?date, as of, created, author, owner, version, (current |active |working |default )?branch( pr)?, plan of record, (primary )?audience, repo(sitory)?,
      project( reference)?, core value, see, source, generated( .+)?, started, name, title, tags, note`),
  ],
];

/** In other languages a word decides wherever it stands in the label, so the first of these that it has counts. */
const BY_A_WORD: [Meaning, Topic][] = [
  ["owner", "owner"],
  ["criteria", "criteria"],
  ["meta", "meta"],
  ["doing", "doing"],
  ["next", "next"],
  ["distant", "next"],
  ["howTo", "howTo"],
  ["guide", "guide"],
  ["summary", "summary"],
  ["about", "about"],
  ["past", "past"],
];

/** "Pending orders page" is a part of the product. */
const NAMES_A_FEATURE = anyOf(
  "(pending|upcoming|to ?do|waiting|blocked) (\\S+ )?(page|screen|view|widget|component|tab|module|app|api|crud|model|endpoint)",
);

/** "Blocking/non-blocking" is how a call behaves. */
const NAMES_TWO_MODES = anyOf(
  "blocking non ?blocking, non ?blocking blocking, 阻塞[ 与和或]?非阻塞.*, 非阻塞[ 与和或]?阻塞.*",
);

/** "Notes for the next session" are no steps. */
const BRIEFS = anyOf(
  "(\\S+ )?(notes|tips|stack|context|facts|info|gotchas|files|commands|reminders) (for|to) .*next .+, (\\S+ ){0,2}(time|budget) remaining, remaining (time|budget|notes)",
);

const MAX_WORDS = 9;

/** Each part of a reader asks about the same headings, and a file repeats its labels. */
const known = new Map<string, Topic | null>();
const MAX_KNOWN = 2000;

export function topicOf(label: string): Topic | null {
  if (label === "") return null;
  // A slice would keep the whole file in memory.
  const text = Buffer.from(label.slice(0, 200)).toString();
  if (known.size >= MAX_KNOWN) known.clear();
  if (!known.has(text)) known.set(text, readTopic(text));
  return known.get(text) ?? null;
}

function readTopic(text: string): Topic | null {
  // "Blockers (resolved)"
  if (meansFinished(/\((.{1,30})\)$/.exec(text)?.[1] ?? "")) return "past";
  // "Next steps – week 46", "Notes/Blockers"
  const [head = "", ...rest] = withoutRemark(text).split(/ [-–—|]+ |: |：/);
  if (NAMES_TWO_MODES.test(labelOf(head))) return null;
  const named = topicOfWords(head);
  if (named) return named;
  // A heading in another script, or one that asks, may have its plain name in brackets.
  const translated = /^(?:[^a-z(]+|[^(]+\? )\(([a-z ]+)\)$/i.exec(text)?.[1];
  if (translated && /\p{L}/u.test(head)) return topicOfWords(translated);
  const parts = head.split(/\/| & | and |, /).map(topicOfWords);
  const numbered = /^\P{L}*(\p{L}+ [\d.]+)?\P{L}*$/u.test(head) && wordsAfterNumber(rest[0]);
  return parts.find((topic) => topic === "blockers") ?? parts[0] ?? parts.find(isFutureWork) ?? (numbered || null);
}

/** "Part 4: Next steps" has a topic, and "Phase 2: Overview" has a name. */
function wordsAfterNumber(text = ""): Topic | null {
  const topic = topicOfWords(text);
  return topic === "blockers" || (topic === "next" && wordCount(text) > 1) ? topic : null;
}

function topicOfWords(text: string): Topic | null {
  // Without its accent, the French "bloqué" is the Spanish "Bloque 2".
  const words = labelOf(text.replace(/\b([Bb]loque|BLOQUE) (?=\d|[A-Z]\b)/, "fase "));
  if (NAMES_A_FEATURE.test(words) || /^\P{L}*questions\?/iu.test(text)) return null;
  if (words === "" || wordCount(words) > MAX_WORDS) return null;
  if (
    meansFinished(text) ||
    RULED_OUT.test(words) ||
    (PAST.test(words) && !/\b(next|remaining|left|pending)\b/.test(words))
  )
    return "past";
  const topic = TOPICS.find(([, pattern]) => pattern.test(words))?.[0] ?? topicInOtherLanguage(words);
  return topic === "next" && (BRIEFS.test(words) || mentions("briefs", words)) ? null : topic;
}

function topicInOtherLanguage(words: string): Topic | null {
  const isNegated = mentions("not", words);
  const isOver = !isNegated && (mentions("done", words) || mentions("works", words));
  if (mentions("blockers", words) && !isNegated) return isOver ? "past" : "blockers";
  if (mentions("ruledOut", words)) return "past";
  // "The following parts are done:" has the word for "next".
  if (isOver && mentions("following", words.replace(/^\S+/, ""))) return "past";
  return BY_A_WORD.find(([meaning]) => mentions(meaning, words))?.[1] ?? (isOver ? "past" : null);
}

export function isFutureWork(topic: Topic | null): boolean {
  return topic === "next" || topic === "doing";
}

/** What stands under it is a list of open things. */
export function isList(topic: Topic | null): boolean {
  return isFutureWork(topic) || topic === "blockers" || topic === "owner";
}

/** What stands under it is no work, whatever marks it has. */
export function isExplanation(topic: Topic | null): boolean {
  return topic === "guide" || topic === "howTo" || topic === "criteria";
}

const DISTANT = someOf("roadmap, future, long term, backlog, ideas, later, someday, wish ?list, nice to haves?");

/** A heading of future work that is not at hand. */
export function isDistant(name: string): boolean {
  return DISTANT.test(labelOf(name)) || mentions("distant", labelOf(name));
}

export function isRuledOut(name: string): boolean {
  return RULED_OUT.test(labelOf(name)) || mentions("ruledOut", labelOf(name));
}
