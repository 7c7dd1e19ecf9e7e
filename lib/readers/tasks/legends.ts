import { isEntry } from "../markdown/outline";
import type { Block, Entry } from "../markdown/types";
import { meansFinished, namesOnlyAState } from "../progress";
import { isOnlyAPriority, rankOf } from "./priority";

const MARK = /^(?:\[.\]|[^\p{L}\d])*/u;
const SAYS_SO = /^(=|means? )/i;

/** The entries among these blocks that explain the file's marks, though no heading says so. `lines` are the file's. */
export function legendIn(blocks: Block[], lines: string[]): Set<Block> {
  const entries = blocks.slice(0, 12).filter(isEntry);
  const definitions = entries.filter(definesAMark);
  const ranked = entries.filter(({ text }) => rankOf(text) !== null);
  // "[ ] Blocked: tax" beside "[ ] Pending: logo" explains nothing.
  const marks = new Set(
    definitions.map(({ box, text }) => (SAYS_SO.test(text) ? text : `${box} ${MARK.exec(text.slice(0, 100))?.[0]}`)),
  );
  return new Set([...(marks.size > 1 ? definitions : []), ...(explainsRanks(ranked, lines) ? ranked : [])]);
}

/** The file's legend gives `[-]` to work that has been begun. */
export function dashMeansBegun(text: string): boolean {
  return /\[-\][^\p{L}\d\n]{0,8}(means? )?(in.progress|started|begun|doing|partial|wip|ongoing)\b/iu.test(text);
}

/** "🔴 High", "`[~]` = in progress", "[x] Done". */
function definesAMark({ text, box, children }: Entry): boolean {
  const mark = MARK.exec(text.slice(0, 100))?.[0] ?? "";
  const rest = text.slice(mark.length, 100);
  if (children.length > 0 || (box === null && !/[[\p{Extended_Pictographic}=]/u.test(mark))) return false;
  const name = rest.split(/ [-–—]+ | ?[:(]/)[0] ?? "";
  return (
    mark.includes("=") ||
    /^means? /i.test(name) ||
    meansFinished(name) ||
    namesOnlyAState(`- ${name}`) ||
    (name === rest && isOnlyAPriority(name))
  );
}

/** Each rank once and in order, before the tasks that bear them. */
function explainsRanks(ranked: Entry[], lines: string[]): boolean {
  const ranks = ranked.map(({ text }) => rankOf(text) ?? 0);
  if (ranks.length < 2 || !ranks.every((rank, at) => rank === (ranks[0] ?? 0) + at)) return false;
  const last = ranked.at(-1)?.end ?? 0;
  const usesRank = (line: string) => /\bP\d\b/.test(line);
  return (
    ranked.every(({ box }) => box === null) &&
    !lines.slice(Math.max(last - 100, 0), ranked[0]?.line).some((line) => /^\s*[-*]/.test(line) && usesRank(line)) &&
    lines.slice(last + 1, last + 200).some((line) => usesRank(line) && /^\s*[#|]|\[ \]/.test(line))
  );
}
