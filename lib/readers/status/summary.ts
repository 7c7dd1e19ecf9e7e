import { clip, listOf } from "@/lib/text";
import type { Section } from "../markdown/types";
import { progressOfValue } from "../progress";
import { isList } from "../topics";
import { meansNothing, readPair, wordCount } from "../words";
import type { Finding } from "./finding";
import { startsWithDate } from "./findings";
import { dateIn } from "./log";

const SHORT = 120;
const THE_FILE = "(file|document|doc|log|page|note|notes|tracker|journal|report|section|changelog|snapshot)";

/** What a file says of itself: who writes it, how to keep it, where to read on. */
const NOTICES = [
  /\b(status|progress|state|activeContext)\.md\b|\b(one|single) (line|bullet|row|entry) (each|per)\b|\b(under|max|budget|within|at most)\b.{0,20}\d+ lines\b/i,
  new RegExp(
    `\\b(this|the present) (\\w+ )?${THE_FILE}\\b|\\b(living|running|rolling|chronological|working|append.only) (\\w+ )?(${THE_FILE}|record)\\b`,
    "i",
  ),
  /\b(auto(matically)?.?(generated|updated|maintained)|generated (by|from|on|at)|do not (edit|modify|delete)|don.t edit|source of truth|append.only)\b/i,
  /\b(newest|latest|most recent|oldest)( \w+)? (first|last|(at|on) (the )?(top|bottom))|reverse.chronological|\bnew entr(y|ies)\b|\bre-?entry\b/i,
  /\b(after|before|at the (start|end|beginning) of) (each|every|any)\b|\b(read|update|edit) (this|me|it|first|whenever|when)\b|\bkeep (this|it|entries)\b/i,
  /^\P{L}*(see|read|refer to|for (more|details|the full)|please|append|use this|tracks|(last )?updated?|maintained by|(one|each) (entry|line))\b/iu,
  /\b(diese[sr]? (datei|dokument)|neueste .*oben|ce (fichier|document)|este (archivo|arquivo|documento))\b|этот (файл|документ)|[本此这]个?(文件|文档)|この(ファイル|ドキュメント)|本(ファイル|書)|이 (파일|문서)/i,
];

function withoutNotices({ text, topic }: Finding): string {
  const sentences = text.slice(0, 2000).split(/(?<=[.!?])\s+(?=\P{Ll})|(?<=。)/u);
  const isNotice = sentences.map((sentence) => NOTICES.some((notice) => notice.test(sentence)));
  if (!isNotice.includes(true)) return text;
  // Under "Summary", one that opens the paragraph only leads up to the state.
  if (topic === "summary" && isNotice.lastIndexOf(true) === 0) return sentences.slice(1).join(" ");
  // Elsewhere, what follows a notice in its paragraph mostly goes on with it.
  const before = sentences.slice(0, isNotice.indexOf(true)).join(" ");
  return wordCount(before) > 3 ? before : "";
}

/** "Active" or "In progress" is true of nearly any project. */
function saysLittle(text: string): boolean {
  return (
    wordCount(text) < 2 ||
    /^\P{L}*(in.progress|on track|not started|ready to \w+|in development|active development)\P{L}*$/iu.test(text)
  );
}

/** The present state, and whether the file gives it as such. Otherwise it is the file's opening. */
export function summaryOf(
  all: Finding[],
  newest: Section | null,
  next: string[],
): { text: string; stated: boolean } | null {
  const findings = all
    .map((finding) => (finding.listed ? finding : { ...finding, text: withoutNotices(finding) }))
    // "Stand: 15.11.2026" dates the file.
    .filter(
      ({ text }) =>
        !meansNothing(text) && wordCount(text) > 0 && !(wordCount(text) < 2 && text.length < 13 && dateIn(text)),
    )
    .filter(({ text }) => !/^(unknown|tbd)$/i.test(text));
  const count = countOf(all, next);
  const pick = (test: (finding: Finding) => boolean) => {
    const pool = findings.filter(test);
    // A list of what is finished would read as if all were.
    if (next.length === 0 || pool[0]?.progress !== "done") return openingOf(pool);
    return pool.find(({ listed }) => !listed)?.text ?? count;
  };
  const isWord = ({ listed, text }: Finding) => !listed && saysLittle(text);
  const isOwn = ({ topic, nested }: Finding) => topic === "summary" && !nested;

  const says = (finding: Finding) => isOwn(finding) && !isWord(finding);
  const isDetail = ({ rank, listed }: Finding) => rank === "detail" && listed;
  const fields = findings.filter((finding) => says(finding) && finding.rank === "field").map(({ text }) => text);
  // The bullets under "Backend" or "Database" are not how the whole project stands.
  const first = findings.find(says);
  const opening = (first && isDetail(first) && pick((finding) => says(finding) && !finding.listed)) || pick(says);
  const status = opening && withFields(opening, fields);
  const word = findings.find((finding) => isOwn(finding) && isWord(finding))?.text;
  const inEntry = findings.filter((finding) => finding.newest && finding.topic !== "meta");
  const entry =
    newest && entryOf(newest, openingOf(inEntry.filter(({ topic }) => !isList(topic))) ?? openingOf(inEntry));
  const prose = pick(
    ({ topic, nested, listed, text }) =>
      topic === null && !nested && !isField(text) && (!listed || startsWithDate(text)),
  );
  const doing = pick(({ topic, progress }) => topic === "doing" && progress !== "done");

  const sentence = [doing, prose].find((text) => text && wordCount(text) > 2);
  const isHalted = word && /paused|hold|blocked|archived|abandoned/i.test(word);
  if (status) return { text: isHalted ? `${word}: ${status}` : status, stated: true };
  if (entry) return { text: entry, stated: true };
  if (word) return { text: sentence ? `${word}: ${sentence}` : word, stated: true };
  if (prose) return { text: prose, stated: false };
  const ofPart = pick(
    ({ topic, listed, text }) =>
      topic === "summary" && !listed && wordCount(text) > 3 && (next.length === 0 || !progressOfValue(text)),
  );
  const about = pick(({ topic, listed, nested }) => topic === "about" && !listed && !nested);
  const counted = count && about ? `${clip(about.replace(/(?<=\p{Ll}{2}\.) .*/u, ""), 160)} · ${count}` : count;
  const derived = ofPart ?? (doing && `In progress: ${doing}`) ?? counted ?? pick(({ topic }) => topic === "summary");
  if (derived) return { text: derived, stated: true };
  const text =
    pick(({ topic }) => topic === "about") ??
    pick(({ topic, listed, text }) => topic === null && !listed && !isField(text)) ??
    pick(({ topic }) => topic === null);
  return text ? { text, stated: false } : null;
}

/** "Phase 6" and "All plans executed" each say half of it. */
function withFields(opening: string, fields: string[]): string {
  const more = fields.find((field) => !opening.includes(field) && !field.includes(opening));
  return more && Math.max(opening.length, more.length) <= SHORT ? `${opening} · ${more}` : opening;
}

/** "Branch: main" or "Stack: Rails" heads many files, and is not how they stand. */
function isField(text: string): boolean {
  const pair = readPair(text);
  return (
    pair !== null &&
    wordCount(pair.label) <= 2 &&
    !/phase|stage|milestone|progress/i.test(pair.label) &&
    !startsWithDate(text) &&
    progressOfValue(pair.value) === null
  );
}

function openingOf(pool: Finding[]): string | undefined {
  const [first] = pool;
  if (!first?.listed) return first?.text.replace(/[:：]$/, "");
  const end = pool.findIndex(({ listed }) => !listed);
  const items = pool.slice(0, end < 0 ? undefined : end).map(({ text }) => text);
  const dates = items.map((item) => dateIn(item.slice(0, 20)) ?? 0);
  if (!dates.every(Boolean)) return items.slice(0, 3).join("; ");
  const newest = dates.reduce((a, b) => Math.max(a, b));
  return items[dates[0] === newest ? 0 : dates.lastIndexOf(newest)];
}

/** An entry's heading may say more than its date. */
function entryOf({ name }: Section, opening: string | undefined): string | undefined {
  if (wordCount(name.replace(/\b(session|update|status|current|latest|entry|log|[ap]m|utc)\b/gi, "")) < 2)
    return opening;
  return opening ? `${name}: ${opening}` : name;
}

function countOf(findings: Finding[], next: string[]): string | undefined {
  const open = `Open: ${listOf(
    next.map((step) => clip(step, 60)),
    3,
  )}`;
  const parts = findings.filter(({ progress }) => progress !== null);
  const done = parts.filter(({ progress }) => progress === "done").length;
  if (next.length === 0 && done > 0 && done < parts.length) return `${done} of ${parts.length} are marked as done.`;
  if (next.length === 0)
    return done > 1 && done === parts.length ? `The ${done} items that the file marks are done.` : undefined;
  if (done === 0) return open;
  // Steps without a mark are work too, so the marks alone would give too high a share.
  return next.length > parts.length - done ? `${done} done. ${open}` : `${done} of ${parts.length} done. ${open}`;
}
