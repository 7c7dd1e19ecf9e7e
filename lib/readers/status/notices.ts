import { mentions } from "../languages";
import { wordCount, wordsOf } from "../words";

const THE_FILE =
  "(file|document|doc|log|page|note|notes|tracker|journal|report|section|changelog|snapshot|entry point|checklist|table|ledger|authority)";

/** What a file says of itself: who writes it, how to keep it, where to read on. */
const NOTICES = [
  /\b(status|progress|state|activeContext)\.md\b|\b(one|single) (line|bullet|row|entry) (each|per)\b|\b(under|max|budget|within|at most)\b.{0,20}\d+ lines\b/i,
  new RegExp(
    `\\b(this|the present) (is (the|a) (\\w+ )?)?(\\w+ )?${THE_FILE}\\b|\\b(living|running|rolling|chronological|working|append.only) (\\w+ )?(${THE_FILE}|record|status|list)\\b`,
    "i",
  ),
  /\b(auto(matically)?.?(generated|updated|maintained)|generated (by|from|on|at)|do not (edit|modify|delete)|don.t edit|source of truth|append.only)\b/i,
  /\b(newest|latest|most recent|oldest)( \w+){0,2} (first|last|(at|on) (the )?(top|bottom))|reverse.chronological|\bnew entr(y|ies)\b|\bre-?entry\b/i,
  /\b(after|before|at the (start|end|beginning) of) (each|every|any)\b|\b(read|open|update|edit) (this|me|it|first|whenever|when)\b|\bkeep (this|it|entries)\b/i,
  /^\P{L}*(see|read|refer to|for (more|details|the full)|please|append|use this|run (via|with)|track(s|ing)?|session hand.?off|(last )?updated?|maintained by|(one|each) (entry|line)|format|legend)\b/iu,
  /^\P{L}*(an? |the )?(([\w-]+ )?(status|progress)|([\w-]+ ){0,3}(log|record|summary|snapshot|overview|tracker)) (of|for)\b/iu,
  /\b(keep(s|ing)? track|(check|tick|cross) (\w+ )?off|be sure to|as you (go|complete|finish|work)|if you (want|need|are))\b|^original prompt\b/i,
  /^(\P{L}{1,4}(completed?|done|in progress|not started|pending|planned|blocked|partial)\b ?[·|,]? ?){2,}$/iu,
  /\S = [^=]{1,80}[;,·|] ?\S+ = |\b(status|progress) (ledger|dashboard|board|tracker)\b/i,
  /^\P{L}*(tick|check|mark|cross) (the |each |an? )?(items?|box(es)?|tasks?|steps?|them) (\w+ ){0,2}(when|as|once|after)\b/iu,
  // How to take up the work again.
  /^\P{L}*((how )?to (resume|continue|pick \w+|use|get (started|up to speed))|(on|when|before|if) (you( are|.re)? )?(resum|return|pick)\w*|(new|fresh) (session|agent|chat)s?\?)(?!\w)/iu,
  /^\P{L}*((start|begin) (here|by reading)|use it (to|as|when)|if (an?|the|your) (session|context|agent|chat)\b)/iu,
  /(^|[,:] |then )(resume|continue|pick up|start) (from|with|at) the (first|last|next) (\w+ )?(item|step|task|box|entry)\b/i,
];

function isNotice(sentence: string): boolean {
  return NOTICES.some((notice) => notice.test(sentence)) || mentions("thisFile", wordsOf(sentence));
}

/** A paragraph without what it says of the file itself. `isSummary`: it stands under a heading such as "Summary". */
export function withoutNotices(paragraph: string, isSummary = false): string {
  const sentences = paragraph.slice(0, 1000).split(/(?<=[.!?])\s+(?=\P{Ll})|(?<=。)/u);
  const notices = sentences.map(isNotice);
  if (!notices.includes(true)) return paragraph;
  // There, a notice only interrupts the state. Elsewhere, what follows one mostly goes on with it.
  if (isSummary) return sentences.filter((_, at) => !notices[at]).join(" ");
  const before = sentences.slice(0, notices.indexOf(true)).join(" ");
  return wordCount(before) > 3 ? before : "";
}
