import { ChiefError } from "@/lib/errors";
import { git, hugeFiles, mergeBase, type Repo, replayedTree, resolveCommit } from "@/lib/git";
import { getRun, journalOf } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { clip, shortSha } from "@/lib/text";
import { projectRepo } from "./project-repo";
import { earlierComments } from "./run-rounds";

interface Changed {
  path: string;
  renamedFrom: string | null;
  /** Null for a binary file, or one over 1 MB. */
  lines: { added: number; removed: number } | null;
}

export interface DiffFile extends Changed {
  /** Its hunks. Null where they were left out to keep the page small; ask for the file by itself. */
  patch: string | null;
  /** Lines at its end, or the ends of very long lines, are not shown. */
  cut: boolean;
}

const MAX_FILES = 300;
const PAGE = { files: 60, lines: 2000, linesOfOne: 800 };
const MAX_LINES = 4000;
const LONGEST_LINE = 1000;

interface Options {
  /** This file alone. */
  file?: string;
  /** Only what differs from this earlier commit of the run, without what a rebase brought in. */
  since?: string;
}

/** The change that `commit` of a run makes. It goes by commits, as a landed run's branch is gone. */
export async function readRunDiff(chief: Chief, runId: number, commit: string, { file: only, since }: Options = {}) {
  const run = getRun(chief, runId);
  const journal = journalOf(chief, runId);
  const heads = [run.head, ...journal.map((step) => step.head)];
  const baseOf = async (own: string) => {
    if (!run.base || !heads.some((head) => head?.commit === own))
      throw new ChiefError("not-found", `Run ${runId} made no commit ${shortSha(own)}.`);
    const repo = projectRepo(chief, run.project);
    const base = (await resolveCommit(repo, own)) && (await mergeBase(repo, run.base, own));
    if (base) return base;
    const landed = run.landed ? ` The work landed as ${shortSha(run.landed)}.` : "";
    throw new ChiefError("not-found", `The repo no longer has ${shortSha(own)}, so there is no diff.${landed}`);
  };
  const onMain = await baseOf(commit);
  const repo = projectRepo(chief, run.project);
  const base = since === undefined ? onMain : await replayedTree(repo, await baseOf(since), since, onMain);

  // To see how alike two files are git loads both, so beside a huge file a rename must be exact.
  const range = [(await hugeFiles(repo, [base, commit])).length ? "-M100%" : "-M", base, commit];
  const all = (await compare(repo, range)).files;
  const listed = only === undefined ? all.slice(0, MAX_FILES) : all.filter(({ path }) => path === only);
  const wanted = only === undefined ? firstPage(listed) : listed;
  const patches = await patchesOf(repo, range, wanted);
  const sum = (side: "added" | "removed") => all.reduce((total, file) => total + (file.lines?.[side] ?? 0), 0);
  return {
    base,
    commit,
    earlier: only === undefined ? await earlierComments(repo, journal, commit, all) : [],
    files: listed.map((file): DiffFile => ({ ...file, ...(patches.get(file.path) ?? { patch: null, cut: false }) })),
    total: { files: all.length, added: sum("added"), removed: sum("removed") },
  };
}

function firstPage(files: Changed[]): Changed[] {
  let left = PAGE.lines;
  const fits = ({ lines }: Changed) => {
    const size = lines ? lines.added + lines.removed : 0;
    if (size > Math.min(left, PAGE.linesOfOne)) return false;
    left -= size;
    return true;
  };
  return files.filter(fits).slice(0, PAGE.files);
}

async function patchesOf(repo: Repo, range: string[], wanted: Changed[]) {
  // Git would load a new binary file whole, only to say that it has no lines.
  const patches = new Map(wanted.map(({ path }) => [path, bounded("")]));
  const withLines = wanted.filter(({ lines }) => lines);
  const paths = withLines.flatMap(({ path, renamedFrom }) => (renamedFrom ? [renamedFrom, path] : path));
  if (paths.length === 0) return patches;
  const { files, rest } = await compare(repo, ["-p", ...range, "--", ...paths]);
  // The patch has the files in the order of the list. One that changed its type comes twice, under the same header.
  const sections = new Map<string, string>();
  for (const section of rest.split(/(?<=\n)(?=diff --git )/)) {
    const header = section.slice(0, section.indexOf("\n"));
    const hunks = section.indexOf("\n@@ ");
    sections.set(header, (sections.get(header) ?? "") + (hunks < 0 ? "" : section.slice(hunks + 1)));
  }
  const texts = [...sections.values()];
  for (const [index, { path }] of files.entries()) patches.set(path, bounded(texts[index] ?? ""));
  return patches;
}

function bounded(hunks: string) {
  const lines = hunks.replace(/\n$/, "").split("\n");
  const patch = lines.slice(0, MAX_LINES).map((line) => clip(line, LONGEST_LINE));
  return { patch: patch.join("\n"), cut: lines.some((line, index) => line !== patch[index]) };
}

async function compare(repo: Repo, args: string[]): Promise<{ files: Changed[]; rest: string }> {
  const options = ["-r", "-z", "--numstat", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"];
  const output = await git(repo, ["-c", "core.bigFileThreshold=1m", "diff-tree", ...options, ...args]);
  const files: Changed[] = [];
  let end = 0;
  for (const match of output.matchAll(/(\d+|-)\t(\d+|-)\t(?:\0([^\0]+)\0)?([^\0]+)\0/gy)) {
    const [whole, added, removed, renamedFrom = null, path = ""] = match;
    files.push({ path, renamedFrom, lines: added === "-" ? null : { added: Number(added), removed: Number(removed) } });
    end += whole.length;
  }
  return { files, rest: output.slice(end + 1) };
}
