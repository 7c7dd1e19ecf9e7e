import { clip, listOf } from "@/lib/text";
import { mentions } from "../languages";
import { wordsOf } from "../words";

const UP_TO_A_SENTENCE = /^.*(?:(?<!\b(?:e\.g|i\.e|vs|\d))[.!?](?= \P{Ll})|[。！]|(?=; |；))/u;
const UP_TO_A_WORD = /^.*[^\s,:：(（–—-](?=[\s，、（])/u;
const GAP = " … ";
const isClosed = (text: string) => text.split(/[(（]/).length === text.split(/[)）]/).length;

/** The sentences or list items that fit, or null where they would say too little. */
export function wholeStart(text: string, most: number): string | null {
  if (text.length <= most) return text;
  const whole = UP_TO_A_SENTENCE.exec(text.slice(0, most))?.[0] ?? "";
  return whole.length > most / 4 && isClosed(whole) ? whole : null;
}

/** Only a text that has no `wholeStart` is cut within a sentence, and marked. */
export function shorten(text: string, most: number): string {
  const whole = wholeStart(text, most);
  if (whole !== null) return whole;
  const words = UP_TO_A_WORD.exec(text.slice(0, most))?.[0].replace(/ ?[(（][^)）]*$/, "") ?? "";
  return words.length > most / 3 ? `${words}…` : clip(text, most);
}

const tellsOfAFix = (sentence: string) =>
  /\b(fixed|resolved|corrected|patched|repaired)\b/i.test(sentence) || mentions("fixed", wordsOf(sentence));

/** A fault that is told without the sentence on its fix would read as open, so the cut goes between the two. */
export function shortenWithOutcome(text: string, most: number): string {
  const start = shorten(text, most);
  const sentences = text.slice(0, 2000).split(/(?<=[.!?])\s+(?=\P{Ll})|(?<=。)/u);
  const at = sentences.findIndex(tellsOfAFix);
  if (start === text || at < 1 || tellsOfAFix(start)) return start;
  const outcome = shorten(sentences[at] ?? "", Math.floor(most / 2));
  if (!tellsOfAFix(outcome)) return start;
  const fault = shorten(sentences.slice(0, at).join(" "), most - outcome.length - GAP.length);
  return `${fault.replace(/…$/, "")}${GAP}${outcome}`;
}

/** A step without what explains it. */
function nameOf(step: string): string {
  return step.replace(/(?<=.{12})( [-–—]+ |\. |(?<!\d): | \(|[（。：]).*|[.:]$/u, "").replace(/ ?\([^)]*$/, "");
}

/** "Tax, Logo and 3 more": up to three names, and fewer if they are long. */
export function namesOf(steps: string[]): string {
  const names = steps.map((step) => shorten(nameOf(step.slice(0, 300)), 90));
  return listOf(names, [3, 2].find((count) => names.slice(0, count).join().length <= 100) ?? 1);
}
