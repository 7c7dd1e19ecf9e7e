import type { MarkdownLine } from "./markdown";

/** A heading or a label, reduced to its lower-case words: no accents, numbering, emoji or remark in brackets. */
export function labelOf(text: string): string {
  return text
    .slice(0, 200)
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f'’]|\p{Variation_Selector}|\u20e3/gu, "")
    .normalize("NFC")
    .replace(/(?<=\p{L}.*)[(（].*/u, "")
    .replace(/[^\p{L}\p{M}]+/gu, " ")
    .trim();
}

/** Matches a `labelOf` that is one of these comma-separated phrases. They are patterns, and may have accents. */
export function anyOf(phrases: string): RegExp {
  const bare = phrases
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC");
  return new RegExp(`^(?:${bare.trim().replace(/,\s+/g, "|")})$`, "u");
}

const NOTHING = anyOf(`
  (currently )?(none|nothing)( (yet|known|identified|currently|so far|right now|for now|at (the moment|this time|present)|today|here|to do|blocking|pending))*,
  (there are )?no( (known|current|active|open))?( (blockers?|issues|items|tasks))?( (yet|currently|right now|at (the moment|this time)))?,
  not blocked, n a, nil, empty, (aktuell |derzeit )?(keine?|nichts), aucune?, rien, néant, ningun[oa], nada, nenhuma?,
  nessun[oa], geen, brak, нет, なし, 特になし, 无, 暂无, 無, 없음`);

/** "None.", "n/a" or a dash: what people write to say that a list is empty. */
export function meansNothing(text: string): boolean {
  return /^[\p{P}\p{S}\p{M}\s]*$/u.test(text) || (!/\d/.test(text) && NOTHING.test(labelOf(text)));
}

const FINISHED = anyOf(`
  (recently |already |whats |what is |what was )?(done|completed?|finished|shipped|closed|resolved|fixed)( (tasks|items|work|recently|today|this week|so far))?,
  archived?, cancell?ed, dropped, wont (do|fix), erledigt, fertig, abgeschlossen, terminée?s?, fait, hecho, completad[oa]s?,
  concluíd[oa]s?, feito, fatto, klaar, zrobione, готово, сделано, выполнено, 完了, 完了済み, 已完成, 完成, 완료`);

/** A heading, or a table's cell, that says "done". */
export function meansFinished(text: string): boolean {
  return FINISHED.test(labelOf(text)) || /^[✅✔✓☑]\uFE0F?$/u.test(text);
}

/** Ticked, struck through, or marked as done in words. */
export function isFinished(line: Extract<MarkdownLine, { kind: "item" | "text" }>): boolean {
  if (line.kind === "item" && line.box !== null && /^[xv✓✔✅√×хХ-]/iu.test(line.box)) return true;
  if (line.kind === "item" && line.box === "") return /^~~[^~]+~~$/.test(line.text);
  return (
    /^[✅✔✓☑☒]|^~~[^~]+~~($|\s*([-–—(✅]|done|fixed|resolved))|^\**(DONE\b|[Dd]one:|\[[Dd](one|ONE)\])|^x \d{4}-/u.test(
      line.text,
    ) || /(✅|[✔✓]\uFE0F?|\(done\)|\[done\]|@done(\(.{0,30}\))?| [-–—] done)$/iu.test(line.text.slice(-50))
  );
}
