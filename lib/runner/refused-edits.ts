import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FileEdit, RefusedEdit } from "@/lib/agents";
import { changedPaths, fileAt, splitOutput, tryGit, type Worktree } from "@/lib/git";
import { realPath } from "@/lib/home";
import { runCommand, succeeded } from "@/lib/jobs";
import { stageIn } from "@/lib/runs";
import { clip } from "@/lib/text";
import type { JournalEntry } from "@/lib/types";
import { branchOf, type StageContext } from "./context";
import { commitWork } from "./worktree/commit";

/*
 * An agent's CLI may refuse to edit a file that runs code later, such as .vscode/tasks.json, and still report success.
 * Such edits are kept in the journal until the owner has them made, or goes on without them.
 */

type History = Pick<StageContext, "run" | "journal">;

const toFiles = (edits: RefusedEdit[]) => edits.filter((edit) => "path" in edit);
const pathsOf = (edits: RefusedEdit[]) => [...new Set(toFiles(edits).map(({ path }) => path))];

/** Each in a few words, to stand in a sentence. */
export function namesOf(edits: RefusedEdit[]): string[] {
  const name = (edit: RefusedEdit) =>
    "path" in edit ? `the edit to ${edit.path}` : `the command \`${clip(edit.command, 60)}\``;
  return [...new Set(edits.map(name))];
}

/** The refused edits that the owner has not ruled on. Each build hands on those of the one before. */
export function refusedEdits({ run, journal }: History): RefusedEdit[] {
  for (const { stage, outcome } of journal.toReversed()) {
    if (!stageIn(run.flow, stage).writes || !outcome || outcome.kind === "ruling" || outcome.kind === "amended")
      continue;
    if (outcome.refused || outcome.kind === "pass") return outcome.refused ?? [];
  }
  return [];
}

/** Those that the owner must rule on before the work lands. */
export function editsToAskAbout(history: History): RefusedEdit[] {
  return refusedEdits(history).filter(({ state }) => state !== "ignored");
}

/** What the owner has said of them since the last build: the edits to make, which may be none. */
export function rulingOnEdits({ run, journal }: History) {
  const built = journal.findLastIndex(
    ({ stage, outcome }) => stageIn(run.flow, stage).writes && outcome?.kind === "pass",
  );
  return rulingsOnEdits(journal.slice(built + 1)).at(-1);
}

function rulingsOnEdits(journal: JournalEntry[]) {
  return journal.flatMap(({ outcome, head }) =>
    outcome?.kind === "ruling" && outcome.ruling.do === "revise" && outcome.ruling.edits
      ? { edits: outcome.ruling.edits, text: outcome.text, at: head?.commit }
      : [],
  );
}

/** Those that still matter after a call. An earlier one is settled by any change to its file, a new one by its own. */
export async function stillRefused(
  { repo, run }: StageContext,
  worktree: Worktree,
  { earlier, now, since }: { earlier: RefusedEdit[]; now: RefusedEdit[]; since: string },
): Promise<RefusedEdit[]> {
  if (earlier.length + now.length === 0) return [];
  const { commit } = branchOf(run).head;
  const settled = [
    ...(await changedPaths(repo, since, commit)),
    ...pathsOf(toFiles(now).filter(({ replaces }) => !replaces)),
  ];
  const open = earlier.filter((edit) => !("path" in edit && settled.includes(edit.path)));
  for (const edit of now) {
    if (!("path" in edit && (isInGitFolder(edit.path) || holds(await fileAt(repo, commit, edit.path), edit))))
      open.push(edit);
  }
  const edits = [...new Map(open.map((edit) => [JSON.stringify(edit), edit])).values()];
  if (pathsOf(edits).length === 0) return edits;
  const asking = { input: pathsOf(edits).join("\0"), env: { GIT_LITERAL_PATHSPECS: "0" } };
  const ignored = splitOutput((await tryGit(worktree, ["check-ignore", "-z", "--stdin"], asking)).out, "\0");
  return edits.map((edit) => ("path" in edit && ignored.includes(edit.path) ? { ...edit, state: "ignored" } : edit));
}

const isInGitFolder = (path: string) => path.toLowerCase().split("/").includes(".git");

/** Whether the agent has made the edit in another way. */
function holds(content: string | null, { text, replaces }: FileEdit): boolean {
  if (content === null) return false;
  if (!replaces) return content.trim() === text.trim();
  return content.includes(text.trim()) && !content.replace(text.trim(), "").includes(replaces.text.trim());
}

/** Null where the text to replace is not there. */
function edited(before: string | null, { text, replaces }: FileEdit): string | null {
  if (!replaces) return text;
  // The CLI shows the model a file with LF, whatever it has.
  const [from = "", to = ""] = [replaces.text, text].map((part) =>
    before?.includes("\r\n") && !before.includes(replaces.text) ? part.replace(/\r?\n/g, "\r\n") : part,
  );
  if (!before?.includes(from)) return null;
  return replaces.all ? before.replaceAll(from, () => to) : before.replace(from, () => to);
}

/** Chief is not confined, so it follows no link that the builder may have put in the way. */
function write(dir: string, edit: FileEdit): boolean {
  const file = join(dir, edit.path);
  try {
    if (realPath(file) !== join(realPath(dir), edit.path)) return false;
    const after = edited(existsSync(file) ? readFileSync(file, "utf8") : null, edit);
    if (after === null) return false;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, after, { flag: existsSync(file) ? "w" : "wx" });
    return true;
  } catch {
    return false;
  }
}

/** Makes and commits the edits that the owner has allowed. Returns those that failed, or no longer fit their file. */
export async function makeEdits(ctx: StageContext, worktree: Worktree, ruled: { edits: RefusedEdit[]; at?: string }) {
  const { commit } = branchOf(ctx.run).head;
  // An earlier try has made these, or the owner has.
  const made = await changedPaths(ctx.repo, ruled.at ?? commit, commit);
  const make = async (edit: RefusedEdit) =>
    "path" in edit
      ? made.includes(edit.path) || write(worktree.dir, edit)
      : made.length > 0 ||
        succeeded(await runCommand(ctx, { what: "edit", command: edit.command, worktree, rights: "confined" }));
  const unmade: RefusedEdit[] = [];
  for (const edit of ruled.edits) if (!(await make(edit))) unmade.push({ ...edit, state: "failed" });
  await commitWork(ctx);
  return unmade;
}

/** The paths whose whole change is edits that the owner was shown and allowed. They need not approve those again. */
export async function allowedChanges({ repo, run, journal }: StageContext): Promise<string[]> {
  const { base, head } = branchOf(run);
  const allowed = rulingsOnEdits(journal).flatMap(({ edits }) => toFiles(edits));
  const paths: string[] = [];
  for (const path of pathsOf(allowed)) {
    const [before, after] = await Promise.all([fileAt(repo, base, path), fileAt(repo, head.commit, path)]);
    const own = allowed.filter((edit) => edit.path === path);
    if (after !== null && own.reduce(edited, before && `${before}\n`)?.trimEnd() === after.trimEnd()) paths.push(path);
  }
  return paths;
}

const STATES = {
  ignored: ". Git ignores this file, so the edit is left out.",
  failed: ". This was allowed, and failed.",
};

/** The edits in full, as lines taken out and lines put in. */
export function describeEdits(edits: RefusedEdit[]): string {
  const lines = (sign: string, text: string) => text.replace(/\n$/, "").replace(/^/gm, sign);
  return edits
    .map((edit) => {
      const state = edit.state ? STATES[edit.state] : "";
      if ("command" in edit) return lines("$ ", edit.command) + state;
      const { path, text, replaces } = edit;
      const how = replaces ? (replaces.all ? "wherever this stands" : "in one place") : "the whole file";
      return [`${path} (${how})${state}`, replaces && lines("- ", replaces.text), lines("+ ", text)]
        .filter(Boolean)
        .join("\n");
    })
    .join("\n\n");
}
