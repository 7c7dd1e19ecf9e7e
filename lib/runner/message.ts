import { stripVTControlCharacters } from "node:util";
import { git, type Repo } from "@/lib/git";
import { clip } from "@/lib/text";

interface Owned {
  orderId: string;
  id: number;
}

/** commitlint's conventional config refuses a longer line. */
const LONGEST_TRAILER = 100;
const BODY_WIDTH = 72;
const LONGEST_SUBJECT = 500;

/** For `git log`: only the commits that an order made, or only the others. */
export const BY_CHIEF = "--grep=^Chief-Order: ";
export const NOT_BY_CHIEF = ["--invert-grep", BY_CHIEF];

const prefixWith = (name: string, run: Owned) => `Chief-Order: ${name} (run ${run.id}, `;

function prefixOf(run: Owned): string {
  const room = LONGEST_TRAILER - `${prefixWith("", run)}12345678)`.length;
  const name = run.orderId.length > room ? `${run.orderId.slice(0, room - 1).replace(/\p{Cs}$/u, "")}…` : run.orderId;
  return prefixWith(name, run);
}

/** A message's first line and the rest. */
export interface MessageParts {
  subject?: string | null;
  body?: string | null;
}

export function partsOf(text: string): { subject: string; body: string } {
  const [subject = "", ...rest] = text.split("\n");
  return { subject, body: rest.join("\n").trim() };
}

/** Each part comes from the first of `sources` that has it. With `wrap`, the body's lines are as short as a linter wants them. */
export function composeMessage(sources: MessageParts[], wrap: boolean): string {
  const first = (part: keyof MessageParts) => sources.map((each) => plainText(each[part] ?? "")).find(Boolean) ?? "";
  const subject = clip(partsOf(first("subject")).subject.trim(), LONGEST_SUBJECT);
  const body = wrap ? first("body").split("\n").map(wrapLine).join("\n") : first("body");
  return [subject, body].filter(Boolean).join("\n\n");
}

/** `git log` hands control characters to the terminal. A model that follows the log's style may copy a trailer from it. */
function plainText(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/[^\P{Cc}\n\t]/gu, "")
    .replace(/^Chief-Order: .*\n?/gm, "")
    .trim();
}

function wrapLine(line: string): string {
  if (line.length <= BODY_WIDTH) return line;
  const [start = ""] = /^\s*([-*] )?/.exec(line) ?? [];
  const [word = "", ...words] = line.slice(start.length).trim().split(/ +/);
  const lines = [start + word];
  for (const next of words) {
    const longer = `${lines.at(-1)} ${next}`;
    if (longer.length > BODY_WIDTH) lines.push(" ".repeat(start.length) + next);
    else lines[lines.length - 1] = longer;
  }
  return lines.join("\n");
}

/**
 * A commit message with the line by which the run's commit is known after a rebase, a cherry-pick or a squash.
 * The line names the tree, so that an earlier round's commit is not taken for this one.
 */
export function withTrailer(text: string, run: Owned, tree: string): string {
  return `${text.replaceAll("\0", "").trim()}\n\n${prefixOf(run)}${tree.slice(0, 8)})\n`;
}

/** A commit taken apart. It has no trailer unless Chief made it for this run. */
export async function readCommit(repo: Repo, commit: string, run: Owned) {
  const [tree = "", parents = "", ...lines] = (
    await git(repo, ["log", "-1", "--format=%T%n%P%n%B", commit, "--"])
  ).split("\n");
  // 0.1.0 wrote every id in full.
  const prefixes = [prefixOf(run), prefixWith(run.orderId, run)];
  const trailer = lines.findLast((line) => prefixes.some((prefix) => line.startsWith(prefix)));
  return {
    tree,
    parents: parents.split(" "),
    trailer,
    message: `${lines.join("\n").trim()}\n`,
    text: lines
      .filter((line) => line !== trailer)
      .join("\n")
      .trim(),
  };
}
