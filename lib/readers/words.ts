/** A heading or a label, reduced to its lower-case words: no accents, numbering, emoji or remark in brackets. */
export function labelOf(text: string): string {
  return text
    .slice(0, 200)
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f'’]|\p{Variation_Selector}|\u20e3/gu, "")
    .normalize("NFC")
    .replace(/(\p{L}[^(（]*)[(（].*/u, "$1")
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
  (currently )?(none|nothing)( (yet|known|identified|reported|open|active|currently|so far|right now|for now|at (the moment|this time|present)|today|here|to do|blocking|pending|outstanding))*,
  (there are |currently )?no( (known|current|active|open|major|critical|hard|technical|pending))*( (blockers?|(blocking )?issues|concerns|items|tasks|questions|todos)( or \\w+)?)?( (yet|currently|identified|known|remain(ing)?|so far|right now|for now|at (the moment|this time|present)))*,
  not blocked, n a, nil, empty, (aktuell |derzeit )?(keine?|nichts), aucune?, rien, néant, ningun[oa], nada, nenhuma?,
  nessun[oa], geen, brak, нет, なし, 特になし, 无, 暂无, 無, 없음`);

/** "None.", "n/a" or a dash: what people write to say that a list is empty. */
export function meansNothing(text: string): boolean {
  return /^[\p{P}\p{S}\p{M}\s]*$/u.test(text) || (!/\d/.test(text) && NOTHING.test(labelOf(text)));
}

/** "Label: value" */
export function readPair(text: string): { label: string; value: string } | null {
  const [, label, value = ""] = /^([^:：]{1,50})(?::(?!\/\/|\d)|：)(.*)$/.exec(text) ?? [];
  return label ? { label, value: value.trim() } : null;
}

export function endsSentence(text: string): boolean {
  return /[.!。][*_)]*$/.test(text.slice(-5));
}

/** Scripts without spaces have a word for about every two characters. */
export function wordCount(text: string): number {
  return (
    text.slice(0, 500).match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|\p{L}[\p{L}\p{M}'’_-]*/gu)?.length ?? 0
  );
}
