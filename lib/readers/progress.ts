import type { Entry } from "./markdown/types";
import { anyOf, labelOf } from "./words";

export type Progress = "done" | "open";

const DONE_WORDS = `done, completed?, finished, shipped, closed, resolved, fixed, archived?, cancell?ed, dropped, wont (do|fix),
  erledigt, fertig, abgeschlossen, terminée?s?, fait, hecho, completad[oa]s?, completo, concluíd[oa]s?, feito, fatto, klaar, zrobione,
  готово, сделано, выполнено, завершено, 完了, 完了済み, 已完成, 完成, 완료`;

const OPEN_WORDS = `not (yet )?(started|done|implemented|built|completed?|finished|ready|working|tested|deployed), to ?do, in progress, wip, doing,
  ongoing, underway, started, pending, planned, planning, upcoming, next( up)?, queued, backlog, open, blocked, on hold, paused, deferred,
  partial(ly)?( \\w+)?, half done, incomplete, unfinished, missing, stub(bed)?, broken, failing, (in|needs) \\w+, offen, geplant, in arbeit,
  ausstehend, en cours, à faire, pendientes?, parcial, incomplet[oa], en (curso|progreso|proceso|desarrollo), pendentes?, em (andamento|progresso), в (работе|процессе), не начато,
  進行中, 未着手, 未完了, 进行中, 未开始, 未完成, 待办, 진행 ?중, 예정, 미완료`;

const FINISHED = anyOf(`
  (recently |already |whats |what is |what was )?(done|completed?|finished|shipped|closed|resolved|fixed)( (tasks|items|work|recently|today|this week|so far))?,
  ${DONE_WORDS}`);
const DONE = anyOf(DONE_WORDS);
const OPEN = anyOf(OPEN_WORDS);
const WORKS = anyOf(
  "implemented, built, merged, deployed, released, live, working, works, passing, passed, verified, ready, stable, ok, yes, implementad[oa], implementiert, implémenté, listo, pronto, реализовано, 已实现, 実装済み?",
);

const DONE_MARK = /[✅✔✓☑🟢]|\[x\]/iu;
const OPEN_MARK = /[⬜☐🔲◻⏳⌛🔄🚧🔜⏸❌🟡🟠🔴📋⚪⚠]|\[ \]/u;

/** A heading that says "done", and nothing else. */
export function meansFinished(text: string): boolean {
  return FINISHED.test(labelOf(text)) || /^[✅✔✓☑]\uFE0F?$/u.test(text);
}

/** "🚧 = In progress", a line of a legend. */
export function namesOnlyAState(text: string): boolean {
  return (
    /^[^\p{L}\d]+[\p{L} ]+$/u.test(text) &&
    !/^\P{L}*(in|needs|partial\w*) (?!progress)/iu.test(text) &&
    OPEN.test(labelOf(text))
  );
}

/** What a table's cell, or the value of "Status:", says. Its first words count more than its emoji. */
export function progressOfValue(text: string): Progress | null {
  const share = /^[^\p{L}\d]*(\d+) ?(?:%|\/ ?(\d+)(?![\d/]))/u.exec(text);
  // "✅ 131/134 pass" is a result.
  if (share) return Number(share[1]) >= Number(share[2] ?? 100) || /[✅✔✓]/u.test(text) ? "done" : "open";
  if (
    !DONE_MARK.test(text) &&
    /\w.* (pending|not yet|in progress|outstanding|remains?|to ?do|untested)\b/i.test(text.slice(0, 200))
  )
    return "open";
  const words = labelOf(text).split(" ");
  for (const count of [3, 2, 1]) {
    const opening = words.slice(0, count).join(" ");
    if (OPEN.test(opening)) return DONE_MARK.test(text) && /^(in|needs) (?!progress)/.test(opening) ? "done" : "open";
    if (DONE.test(opening) || WORKS.test(opening)) return "done";
  }
  if (
    DONE_MARK.test(text) ||
    /^(skipped|removed|obsolete|n a|not needed|(code|feature) complete)\b/.test(words.join(" "))
  )
    return "done";
  return OPEN_MARK.test(text) || /^no$/i.test(text) ? "open" : null;
}

const DATE_WORDS = / (on|in|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*$/;
const SEPARATOR = /\s[-–—|→]+\s|[:：]\s|[()（）[\]]|\p{Extended_Pictographic}|[✓]/u;

/** The state that is written after a name: "Search (done)", "Phase 2 — in progress", "Export COMPLETE". */
export function progressAfterName(text: string): Progress | null {
  const parts = text.slice(-300).split(SEPARATOR).map(labelOf).filter(Boolean);
  const shouted = /\p{Ll}.* (DONE|COMPLETED?|SHIPPED)\P{L}*$|\d [Cc]ompleted?(:|\P{L}*$)/u.test(text.slice(-100))
    ? ["done"]
    : [];
  const states = [...parts.slice(1), ...shouted].map((part) => part.replace(DATE_WORDS, ""));
  if (states.some((part) => OPEN.test(part) && !/^(in|needs) (?!progress|review|arbeit)|^planning/.test(part)))
    return "open";
  return states.some((part) => DONE.test(part)) ? "done" : null;
}

export function progressOfHeading(text: string): Progress | null {
  return (
    progressAfterName(text) ??
    (/[✅✔✓☑]|^~~.*~~$|\((released|implemented|merged)\b/iu.test(text)
      ? "done"
      : /[⬜⏳🚧]/u.test(text)
        ? "open"
        : null)
  );
}

/** Ticked, struck through, or marked as done in words. */
export function isFinished({
  text: first,
  box,
  wrapped = [],
}: Pick<Entry, "text" | "box"> & { wrapped?: string[] }): boolean {
  const text = first.startsWith("~~") ? [first, ...wrapped].join(" ") : first;
  if (box === "ticked" || box === "dashed") return true;
  if (box === "open") return /^~~[^~]+~~$/.test(text);
  // "🟢" alone is as often a low priority.
  if (text.startsWith("🟢") && /\b(done|completed?|finished)\b/i.test(text.slice(4, 200))) return true;
  return (
    /^\**\(?[✅✔✓☑☒]|^~~[^~]+~~($|\s*([-–—→:(✅]|\**(done|fixed|resolved|complete|shipped|no longer|not needed|obsolete|dropped)))|^~~[^~]{25,}~~|^x \d{4}-|^\(x\) |^\*\*done\*\*/iu.test(
      text,
    ) ||
    /^\**(DONE\b|SHIPPED\b|RESOLVED\b|(Done|done|Resolved|Fixed):|\[(done|Done|DONE|RESOLVED|Resolved|FIXED)\])/.test(
      text,
    ) ||
    /([✅✔✓]\uFE0F?( \d{4}-[\d-]{5})?| \[x\]|[([](done|completed|fixed|resolved)( (in|on) v?\d[\w.-]*)?[\d\s-]*[)\]]|@done(\(.{0,30}\))?| [-–—]+ (done|completed?|fixed|resolved))[*.!]*$/iu.test(
      text.slice(-50),
    )
  );
}

/** "- [ ] Fax — DROPPED": the box was left as it is. */
export function saysItIsOver(text: string): boolean {
  return /(^|[-–—:([] ?|\*\*)(DROPPED|CANCELL?ED|SKIPPED|WON'?T ?(FIX|DO)|OBSOLETE|SUPERSEDED|DONE|N\/A)\b|[([](dropped|cancell?ed|skipped|obsolete|done)[)\]]|^~~[^~]+~~/.test(
    text,
  );
}

/** An empty box, or an emoji that stands for one. */
export function isMarkedOpen(entry: Pick<Entry, "text" | "box">): boolean {
  return !isFinished(entry) && (entry.box !== null || /^\**[⬜☐🔲◻⏳⌛🔄🚧🔜]/u.test(entry.text));
}
