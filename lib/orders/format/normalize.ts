import { stripVTControlCharacters } from "node:util";

/** Control characters, and the invisible ones that could make an approved text read differently from how it looks. */
const UNSEEN = /[^\P{Cc}\n\t]|[\uFEFF\u202D\u202E\u{E0000}-\u{E007F}]/gu;
/** An emoji or a script needs two invisible characters in a row at most. A longer run can spell out a whole text. */
const HIDDEN_RUN = /(\p{Default_Ignorable_Code_Point}{2})\p{Default_Ignorable_Code_Point}+/gu;

/** One kind of line end, NFC, no trailing spaces and no empty lines around the text. Indentation stays. */
export function normalizeBody(text: string): string {
  return normalizeLines(text).join("\n").replace(/^\n+/, "").trimEnd();
}

/** As `normalizeBody`, on one line. */
export function normalizeTitle(text: string): string {
  return normalizeBody(text).replace(/\s+/g, " ").trim();
}

/** Keeps the empty lines, so that messages can name a line. */
export function normalizeLines(text: string): string[] {
  return stripVTControlCharacters(text)
    .replace(/\r\n?|[\v\f\u0085\u2028\u2029]/g, "\n")
    .replace(UNSEEN, "")
    .replace(HIDDEN_RUN, "$1")
    .replace(/\p{Cs}/gu, "\uFFFD")
    .normalize("NFC")
    .split("\n")
    .map((line) => line.trimEnd());
}
