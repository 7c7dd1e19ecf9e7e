import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { listOf, tailOf } from "@/lib/text";
import type { Branch } from "./branch";
import { changedPaths } from "./diff";
import { undoHalfMerge } from "./half-merge";
import { branchTip, containsCommit } from "./history";
import { inTurn } from "./in-turn";
import { commonDirOf, gitDirOf } from "./layout";
import { type Repo, tryGit } from "./run";
import { statusOf } from "./status";

const HALF_FINISHED = {
  "rebase-merge": "a rebase",
  "rebase-apply": "a rebase",
  MERGE_HEAD: "a merge",
  CHERRY_PICK_HEAD: "a cherry-pick",
  REVERT_HEAD: "a revert",
  sequencer: "a cherry-pick",
  BISECT_LOG: "a bisect",
};

/** The git operation that a checkout is in the middle of, such as "a rebase". */
export function operationInProgress(gitDir: string): string | undefined {
  return Object.entries(HALF_FINISHED).find(([file]) => existsSync(join(gitDir, file)))?.[1];
}

export interface OwnerCopy {
  /** Why main cannot move there now. */
  blocked: string | null;
  edited: string[];
  /** When the owner last changed one of the edited files. */
  editedAt: number;
}

/** Looks at the checkout of main, if there is one, without writing to it. */
export function readOwnerCopy(repo: Repo, main: Branch): Promise<OwnerCopy> {
  return inTurn(repo, () => readCheckout(repo, main));
}

async function readCheckout(repo: Repo, main: Branch): Promise<OwnerCopy> {
  const dir = main.checkout;
  const untouched = { edited: [], editedAt: 0 };
  if (!dir) return { ...untouched, blocked: null };
  if (!existsSync(dir)) {
    return {
      ...untouched,
      blocked: `${main.name} is checked out in ${dir}, which is gone (\`git worktree prune\` forgets it)`,
    };
  }
  const copy = { ...repo, dir };
  const status = await statusOf(copy);
  const gitDir = gitDirOf(dir);
  const operation = operationInProgress(gitDir);
  if (operation) return { ...untouched, blocked: `${operation} is half finished in ${dir}` };
  if (status.branch !== main.name) return { ...untouched, blocked: `${dir} has just switched away from ${main.name}` };
  const common = commonDirOf(dir);
  const locked = [
    join(gitDir, "index"),
    join(gitDir, "HEAD"),
    join(common, "refs/heads", main.name),
    join(common, "reftable/tables.list"),
  ];
  const lock = locked.map((file) => `${file}.lock`).find(existsSync);
  if (lock) return { ...untouched, blocked: `${lock} exists (if no git is running, delete it)` };
  const edited = status.changes.map((change) => change.path);
  const times = edited.map((path) => (existsSync(join(dir, path)) ? lstatSync(join(dir, path)).mtimeMs : 0));
  return { blocked: null, edited, editedAt: times.reduce((a, b) => Math.max(a, b), 0) };
}

/** What keeps main from moving to `commit` in the owner's copy, or null. */
export async function fastForwardBlocker(
  repo: Repo,
  main: Branch,
  copy: OwnerCopy,
  commit: string,
): Promise<string | null> {
  if (copy.blocked || copy.edited.length === 0) return copy.blocked;
  // Git itself would write over a file that the owner has deleted.
  const edited = new Set(copy.edited);
  const both = (await changedPaths(repo, main.tip, commit)).filter((path) => edited.has(path));
  return both.length ? `your uncommitted changes to ${listOf(both)} in ${main.checkout} are in the way` : null;
}

/** The only thing Chief does to the owner's copy. Ask `fastForwardBlocker` first. Returns why git refused, or null. */
export function fastForward(repo: Repo, main: Branch, commit: string): Promise<string | null> {
  return inTurn(repo, () => moveMain(repo, main, commit));
}

async function moveMain(repo: Repo, main: Branch, commit: string): Promise<string | null> {
  const safely = ["--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-squash", "--commit", "--quiet"];
  const quietly = ["--no-write-fetch-head", "--no-tags", "--no-prune", "--no-recurse-submodules"];
  // No flag takes back the `--strategy` in a branch's merge options. Unlike -c, this allows "=" in the branch's name.
  const noOptions = `--config-env=branch.${main.name}.mergeOptions=CHIEF_NOTHING`;
  const env = { CHIEF_NOTHING: "" };
  const startedAt = Date.now();
  const { err } = main.checkout
    ? await tryGit({ ...repo, dir: main.checkout }, [noOptions, "merge", ...safely, commit], { env })
    : // Unlike update-ref, this refuses a branch that is being rebased.
      await tryGit(repo, [
        "-c",
        "protocol.file.allow=always",
        "fetch",
        ...quietly,
        ".",
        `${commit}:refs/heads/${main.name}`,
      ]);
  const tip = await branchTip(repo, main.name);
  if (tip && (await containsCommit(repo, tip, commit))) return null;
  if (main.checkout && tip === main.tip) await undoHalfMerge({ ...repo, dir: main.checkout }, tip, commit, startedAt);
  if (/refusing to fetch into/i.test(err)) return `a rebase or bisect of ${main.name} is half finished`;
  return `git will not fast-forward ${main.name}: ${tailOf(err, 400).replace(/\s+/g, " ")}`;
}
