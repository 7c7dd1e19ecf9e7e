import type { Pull } from "@/lib/forge";
import {
  commitsBetween,
  containsCommit,
  fetchTip,
  getBranch,
  git,
  mergeBase,
  patchId,
  pushTarget,
  resolveCommit,
  splitOutput,
  tryGit,
} from "@/lib/git";
import { ruleOnCommits } from "@/lib/release";
import { builderNotesOf, journalOf, readJournal } from "@/lib/runs";
import { listOf, shortSha } from "@/lib/text";
import { branchOf, type RunContext, saveRun } from "../context";
import { NOT_BY_CHIEF } from "../message";
import { findOnMain } from "../on-main";
import { recordGreenMain } from "../red-main";
import { check } from "../stages/check";
import { review } from "../stages/review";
import { fetchRemoteMain } from "../sync-main";
import { closeWorktree } from "../worktree/commit";

export interface Merged {
  kind: "pass";
  commit: string;
  byHand: boolean;
  summary: string;
  caveats?: string[];
}

/** The landing's pass for a pull request that the forge calls merged. Null unless git shows it on main too. */
export async function landingOfPull(ctx: RunContext, pull: Pull): Promise<Merged | null> {
  const { repo, run } = ctx;
  const main = await fetchRemoteMain(ctx);
  const isOnMain = pull.mergedAs !== null && (await containsCommit(repo, main.tip, pull.mergedAs));
  const commit = isOnMain ? pull.mergedAs : await findOnMain(repo, main.tip, run);
  if (!commit) return null;
  const byHand = run.pull?.merging?.commit !== pull.head;
  const own = run.head?.commit;
  if (pull.head === own) await carryPassesOver(ctx, commit);
  else await takeMergedHead(ctx, pull, commit);
  const summary = `Pull request #${pull.number} was merged${byHand ? " on the forge" : ""}.`;
  const notes = await describeDifference(ctx, pull, own);
  const caveats = notes.length ? [...builderNotesOf(journalOf(ctx.chief, run.id)).caveats, ...notes] : undefined;
  return { kind: "pass", commit, byHand, summary, caveats };
}

/** In what the merged change is not the builder's, whose last commit was `own`. */
async function describeDifference({ repo, run }: RunContext, pull: Pull, own?: string): Promise<string[]> {
  const { branch, base } = branchOf(run);
  if (!own || !(await resolveCommit(repo, pull.head))) return [];
  const theirs = ["--no-merges", ...NOT_BY_CHIEF, pull.head, `^${base}`, "--"];
  const authors = [...new Set(splitOutput(await git(repo, ["log", "--format=%an", ...theirs]), "\n"))];
  const isLeft = (await commitsBetween(repo, pull.head, own)).length > 0 && run.pull?.tip !== own;
  return [
    ...(authors.length ? [`Pull request #${pull.number} also has commits by ${listOf(authors, 3)}.`] : []),
    ...(isLeft
      ? [
          `Pull request #${pull.number} was merged without the last round of work, ${shortSha(own)}, which stays on ${branch}. That round's summary, check and review are not about what is in main.`,
        ]
      : []),
  ];
}

/** A squash is a new commit. Where it has the very tree that passed, the release need not check or read it again. */
async function carryPassesOver(ctx: RunContext, commit: string): Promise<void> {
  const { chief, repo, run } = ctx;
  const { base, head } = branchOf(run);
  const [tree, merged] = (await git(repo, ["rev-parse", `${head.commit}^{tree}`, `${commit}^{tree}`])).split("\n");
  if (tree !== merged) return;
  const { passed } = readJournal(run.flow, journalOf(chief, run.id));
  const [checked, reviewed] = [passed.get(check.name), passed.get(review.name)];
  if (checked?.how === "pass" && checked.head?.commit === head.commit) recordGreenMain(ctx, commit);
  if (!reviewed || reviewed.how === "skipped" || reviewed.head?.patch !== head.patch) return;
  const ruling = reviewed.how === "pass" ? "reviewed" : "ship-anyway";
  ruleOnCommits(chief, "dispatcher", run.project, await commitsBetween(repo, base, commit), ruling);
}

/** The order's change is what was merged, for its diff and for a revert. Work that was not stays on the branch. */
async function takeMergedHead(ctx: RunContext, { number, head }: Pull, commit: string): Promise<void> {
  const { repo } = ctx;
  if (!(await resolveCommit(repo, head))) {
    const { remote } = pushTarget(await getBranch(repo, ctx.main));
    const tracking = `refs/chief/pulls/${number}`;
    await fetchTip(repo, { remote, ref: `refs/pull/${number}/head`, tracking }, ctx.signal);
  }
  if (!(await resolveCommit(repo, head)) || !(await closeWorktree(ctx))) return;
  const base = commit === head ? await lastMainIn(ctx, head) : await mergeBase(repo, `${commit}^`, head);
  if (base) saveRun(ctx, { base, head: { commit: head, patch: await patchId(repo, base, head) } });
}

/** After a fast-forward, only a merge into the branch still tells where main ended. */
async function lastMainIn({ repo, run }: RunContext, head: string): Promise<string | null> {
  const { out } = await tryGit(repo, [
    "log",
    "-1",
    "--merges",
    "--first-parent",
    "--format=%P",
    head,
    `^${run.pull?.tip ?? run.base}`,
  ]);
  return out.trim().split(" ")[1] ?? (await mergeBase(repo, branchOf(run).base, head));
}
