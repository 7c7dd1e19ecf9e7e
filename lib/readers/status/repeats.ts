import { anyOf, wordsOf } from "../words";
import { type Finding, keyOf } from "./finding";

/** Words that two lists may put around the same step. */
const FILLER = anyOf(`
  the, an?, of, for, to, in, on, with, and, implement(ation)?, build, create, add, develop, finish, complete, write, set, up, setup, start, begin, continue, features?, functionality, support,
  implementar, crear, criar, completar, de, del, da, do, la, el, los, las, le, les, des, der, die, das, 완료`);
const UNSPACED_FILLER = /^(实现|完成|添加|开发)|(功能|の実装|を実装する?)$/g;

/** Only so many are shown, and comparing each step with all would take the square of their number. */
const MAX_COMPARED = 60;

/** The stems and numbers of a text, and the signs of "C++" and "C#". Scripts without spaces give each pair of characters. */
function termsOf(text: string): Set<string> {
  const words = wordsOf(text)
    .split(" ")
    .filter((word) => word !== "" && !FILLER.test(word));
  const terms = words.flatMap((word) => {
    if (!/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u.test(word)) return word.replace(/(?<=.{3})(ing|e?s|e)$/, "");
    const letters = [...word.replace(UNSPACED_FILLER, "")];
    return letters.slice(1).map((letter, at) => `${letters[at]}${letter}`);
  });
  return new Set([...terms, ...(text.match(/\d+(\.\d+)*|(?<=\p{L})(\+\+|#)/gu) ?? [])]);
}

/** One more word, or another order, may make it another step: "CSV to JSON" is not "JSON to CSV". */
function areAlike(a: Set<string>, b: Set<string>): boolean {
  return a.size > 0 && [...a].join() === [...b].join();
}

const NUMBERED = /^\P{L}*\p{L}+ ?\d/u;

/** A list of next steps is often left as it was when "Phase 3" is reported as done further up. */
export function withoutFinished(steps: Finding[], findings: Finding[]): Finding[] {
  const numbered = (each: Finding[]) => each.filter(({ text }) => NUMBERED.test(text.slice(0, 30)));
  const termsOfName = ({ text }: Finding) => termsOf(text.replace(/ [-–—]+ complete.*| \(.*/i, ""));
  const done = numbered(findings.filter(({ progress }) => progress === "done"))
    .slice(-MAX_COMPARED)
    .map(termsOfName);
  const isOver = (terms: Set<string>) =>
    terms.size > 2 && done.some((other) => other.size === terms.size && other.isSubsetOf(terms));
  const over = new Set(numbered(steps).filter((step) => step.progress === null && isOver(termsOfName(step))));
  return steps.filter((step) => !over.has(step));
}

/** What a sign-off puts around the step that it names. */
const CHEER =
  /\b(ready|next( (steps?|up|session|time|actions?))?|now|let['’]?s|we(['’](ll|re))?|i(['’]ll)?|will|is|are|proceed|go|move on|onwards?)\b/gi;

/** "Ready to deploy!" at the end of a file is no step if one above it has all of its words. */
export function withoutSignOffs(steps: Finding[]): Finding[] {
  const listed = steps.filter(({ signsOff }) => !signsOff).slice(0, MAX_COMPARED);
  const named = listed.map(({ text }) => termsOf(text));
  return steps.filter(({ text, signsOff }) => {
    if (!signsOff) return true;
    const terms = termsOf(text.replace(CHEER, " "));
    const repeats = terms.size > 0 && named.some((step) => terms.isSubsetOf(step));
    if (!repeats) named.push(terms);
    return !repeats;
  });
}

/** The "2" of "Phase 2: Tests", which `keyOf` leaves out. */
const numberOf = (text: string) => /^[^\p{L}\d]*(?:phase|stage|step|task|milestone) (\d+(?:\.\d+)*)/iu.exec(text)?.[1];

/**
 * Each once, whatever mark or case it has the second time. Another list may also repeat it with other filler, or by its
 * name alone. In doubt both stay, as a repeat does less harm than a lost step.
 */
export function withoutRepeats(findings: Finding[]): Finding[] {
  const numbers = new Map<string, Set<string | undefined>>();
  const kept: { list?: number; number?: string; whole: Set<string>; name: Set<string> }[] = [];
  return findings.filter(({ text, list }) => {
    const [key, number] = [keyOf(text), numberOf(text)];
    const seen = numbers.get(key);
    if (seen && (number === undefined || seen.has(number) || seen.has(undefined))) return false;
    const opening = key.replace(/(: | \(|[（：]).*/, "");
    for (const each of [key, opening]) numbers.set(each, (numbers.get(each) ?? new Set()).add(number));
    const [whole, name] = [termsOf(key), termsOf(opening)];
    const repeats = kept.some(
      (other) =>
        other.list !== list &&
        (other.number ?? number) === (number ?? other.number) &&
        (areAlike(other.whole, whole) || areAlike(other.name, whole) || (name.size > 1 && areAlike(other.whole, name))),
    );
    if (!repeats && kept.length < MAX_COMPARED) kept.push({ list, number, whole, name });
    return !repeats;
  });
}
