import { anyOf, wordsOf } from "../words";
import { type Finding, keyOf } from "./finding";

/** Words that two lists may put around the same step. */
const FILLER = anyOf(`
  the, an?, of, for, to, in, on, with, and, implement(ation)?, build, create, add, develop, finish, complete, write, set, up, setup, start, begin, continue, features?, functionality, support,
  implementar, crear, criar, completar, de, del, da, do, la, el, los, las, le, les, des, der, die, das, 완료`);
const UNSPACED_FILLER = /^(实现|完成|添加|开发)|(功能|の実装|を実装する?)$/g;

/** Only so many are shown, and comparing each step with all would take the square of their number. */
const MAX_COMPARED = 60;

/** The stems and numbers of a text. Scripts without spaces give each pair of characters. */
function termsOf(text: string): Set<string> {
  const words = wordsOf(text)
    .split(" ")
    .filter((word) => word !== "" && !FILLER.test(word));
  const terms = words.flatMap((word) => {
    if (!/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u.test(word)) return word.replace(/(?<=.{3})(ing|e?s|e)$/, "");
    const letters = [...word.replace(UNSPACED_FILLER, "")];
    return letters.slice(1).map((letter, at) => `${letters[at]}${letter}`);
  });
  return new Set([...terms, ...(text.match(/\d+(\.\d+)*/g) ?? [])]);
}

function areAlike(a: Set<string>, b: Set<string>): boolean {
  const [few, many] = a.size < b.size ? [a, b] : [b, a];
  return (
    few.size > 0 && few.size >= many.size * (few.size > 3 ? 0.5 : 0.75) && [...few].every((term) => many.has(term))
  );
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
    terms.size > 2 && done.some((other) => other.size === terms.size && areAlike(other, terms));
  const over = new Set(numbered(steps).filter((step) => step.progress === null && isOver(termsOfName(step))));
  return steps.filter((step) => !over.has(step));
}

/** Each once, whatever mark or case it has the second time. Another list may also repeat it in other words, or by its name. */
export function withoutRepeats(findings: Finding[]): Finding[] {
  const seen = new Set<string>();
  const kept: { list?: number; whole: Set<string>; name: Set<string> }[] = [];
  return findings.filter(({ text, list }) => {
    const key = keyOf(text);
    if (seen.has(key)) return false;
    const opening = key.replace(/(: | \(|[（：]).*/, "");
    seen.add(key).add(opening);
    const [whole, name] = [termsOf(key), termsOf(opening)];
    const repeats = kept.some(
      (other) =>
        other.list !== list &&
        (areAlike(other.whole, whole) || areAlike(other.name, whole) || (name.size > 1 && areAlike(other.whole, name))),
    );
    if (!repeats && kept.length < MAX_COMPARED) kept.push({ list, whole, name });
    return !repeats;
  });
}
