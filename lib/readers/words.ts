/** The lower-case words of a text's opening: no accents, numbers or emoji. */
export function wordsOf(text: string): string {
  return withoutAccents(text.slice(0, 300).toLowerCase())
    .replace(/['’]|\p{Variation_Selector}|\u20e3/gu, "")
    .replace(/[^\p{L}\p{M}]+/gu, " ")
    .trim();
}

/** The words of a heading or a label, up to a remark in brackets. */
export function labelOf(text: string): string {
  return wordsOf(withoutRemark(text.slice(0, 200)));
}

export function withoutRemark(text: string): string {
  return /^\P{L}*\p{L}[^(（]*/u.exec(text)?.[0] ?? text;
}

function withoutAccents(text: string): string {
  if (/^[ -~]*$/.test(text)) return text;
  return text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .replaceAll("ı", "i")
    .normalize("NFC");
}

const oneOf = (phrases: string) => `(?:${withoutAccents(phrases).trim().replace(/,\s+/g, "|")})`;

/** Matches a `labelOf` that is one of these comma-separated phrases. They are patterns, and may have accents. */
export function anyOf(phrases: string): RegExp {
  return new RegExp(`^${oneOf(phrases)}$`, "u");
}

/** Chinese, Japanese and Korean join their words, so only in other scripts must a phrase start and end with one. */
const EDGE = "(?!(?<=[a-zа-яіłđø])[a-zа-яіłđø])";

/** Matches words among which one of these phrases stands. */
export function someOf(phrases: string): RegExp {
  return new RegExp(`${EDGE}${oneOf(phrases)}${EDGE}`, "u");
}

/** "Label: value" */
export function readPair(text: string): { label: string; value: string } | null {
  const [, label, value = ""] = /^([^:：]{1,50})(?::(?!\/\/|\d)|：)(.*)$/.exec(text) ?? [];
  return label ? { label, value: value.trim() } : null;
}

export function endsSentence(text: string): boolean {
  return /[.!。！][*_)]*$/.test(text.slice(-5));
}

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}";
const WORD = new RegExp(`[${UNSPACED}]{1,2}|\\p{L}(?:(?![${UNSPACED}])[\\p{L}\\p{M}'’_-])*`, "gu");

/** Scripts without spaces have a word for about every two characters. */
export function wordCount(text: string): number {
  return text.slice(0, 500).match(WORD)?.length ?? 0;
}

/** A template's prompt, which stands in brackets. */
export const isPlaceholder = (text: string) => /^\([^()]*\)$|^\[[^[\]]*\]$/.test(text);

/** The two differ by no more than one letter that is added, missing, wrong or swapped with the next. */
export function areOneTypoApart(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const [x, y] = [a.slice(at), b.slice(at)];
  return x.slice(1) === y || x === y.slice(1) || x.slice(1) === y.slice(1) || x.replace(/^(.)(.)/, "$2$1") === y;
}
