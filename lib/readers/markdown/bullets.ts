import { topicOf } from "../topics";

export const ARROW = /^(\s{0,120})(?:-{1,3}>|={1,2}>|[→➜➔➤►]) ?(?=.)/;
const SIGN = /^(\s{0,120})(::|>>|[~=·●○■□▸▶»oxX]) +(?=\p{L})/u;
const MIN_SIGNS = 3;

/** The file's lines, with a dash for each arrow or sign that it uses as a bullet. */
export function withUsualBullets(lines: string[]): string[] {
  const signs = lines.map((line) => SIGN.exec(line)?.[2]);
  const counts = new Map<string | undefined, number>();
  for (const sign of signs) if (sign) counts.set(sign, (counts.get(sign) ?? 0) + 1);
  // "o" is a word in Portuguese, and ">>" a quote in a quote.
  const least = (sign = "") => (/o|>/.test(sign) ? Math.max(lines.filter(Boolean).length / 2, MIN_SIGNS) : MIN_SIGNS);
  const bullets = new Set([...counts].filter(([sign, count]) => count >= least(sign)).map(([sign]) => sign));
  let above = "";
  return lines.map((line, at) => {
    if (ARROW.test(line)) return headsAList(above) ? line.replace(ARROW, "$1- ") : line;
    above = line;
    return bullets.has(signs[at]) ? line.replace(SIGN, /x/i.test(signs[at] ?? "") ? "$1- ✅ " : "$1- ") : line;
  });
}

const BULLET_AT = /^ {0,40}(?=[-*+] (?!\[))/;

/** Older Markdown and plain text nest by one space. A single such line is more likely a slip. */
export function withUsualIndents(lines: string[]): string[] {
  const indents = lines.map((line) => BULLET_AT.exec(line)?.[0].length ?? Number.NaN);
  const nests = (indent: number, at: number) => indent - 1 === indents[at - 1] && (indents[at + 1] ?? 0) >= indent;
  return indents.some(nests) ? lines.map((line) => line.replace(/^ {1,40}(?! )/, "$&$&")) : lines;
}

/** Under any other line, an arrow draws a conclusion from it. */
function headsAList(line: string): boolean {
  if (line.length > 100 || /^\s*([-*+]|\d+[.)]) /.test(line)) return false;
  return /^#|[:：]\**$|^[-=]{3}/.test(line) || line.trim().split(" ").length <= 2 || topicOf(line) !== null;
}
