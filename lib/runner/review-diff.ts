import type { AgentRole, Finding, Verdict } from "@/lib/agents";
import { diffOf, resolveCommit } from "@/lib/git";
import type { Attach } from "@/lib/jobs";
import { blocking, listFindings } from "@/lib/questions";
import { agentAt } from "@/lib/runs";
import type { Fail, Outcome } from "@/lib/types";
import { askAgent, readOnly } from "./ask-agent";
import { branchOf, type StageContext } from "./context";
import { background, joinPrompt, ONLY_MATERIAL, READ_ONLY, section, VERDICT_RESULT } from "./prompt";
import { describeEdits, refusedEdits } from "./refused-edits";
import { openWorktree } from "./worktree/open";

/** A role that reads a diff and gives a verdict. */
export interface DiffReviewer extends AgentRole<Verdict> {
  task: string;
}

export interface Reviewed {
  findings: Finding[];
}

/** Has the stage's reviewers judge the run's change, side by side. `material` is what they get beside the diff. */
export async function reviewDiff(
  ctx: StageContext,
  known: DiffReviewer[],
  material: string[],
): Promise<Outcome<Reviewed>> {
  const { repo, run, progress, stage } = ctx;
  const { base, head } = branchOf(run);
  // Asking again about the same change would be rolling dice until one says yes.
  const standing = progress.fails.get(stage.name)?.findLast((fail) => fail.head?.patch === head.patch);
  if (standing)
    return objection(standing.findings ?? [], "This is the change that was objected to, so the findings stand.");

  const worktree = await openWorktree(ctx);
  const promptFor = await reviewerPrompt(ctx, await diffOf(repo, base, head.commit), material);
  const heard = heardAbout(ctx, head.patch);
  const due = known.filter(({ name }) => stage.roles?.includes(name) && !heard[name]);
  const replies = await readOnly(ctx, due[0]?.name ?? agentAt(stage), () =>
    Promise.all(due.map((role) => askAgent(ctx, role, worktree, (attach) => promptFor(role, attach)))),
  );
  if (!Array.isArray(replies)) return { ...replies, heard };
  for (const [index, { name }] of due.entries()) {
    const reply = replies[index];
    if (reply?.kind === "reply") heard[name] = reply.result;
  }
  const missing = replies.find((reply) => reply.kind !== "reply");
  if (missing) return { ...missing, heard };
  const unheard = stage.roles?.find((name) => !heard[name]);
  if (unheard) throw new Error(`This version of Chief has no ${unheard} for the ${stage.label}.`);

  const findings = Object.values(heard).flatMap(findingsOf);
  return blocking(findings).length ? objection(findings) : { kind: "pass", findings };
}

/** Nothing that the builder said is in here, not even its commit message. */
async function reviewerPrompt(ctx: StageContext, diff: string, material: string[]) {
  const { repo, run, journal, stage } = ctx;
  const about = await background(ctx);
  const refused = describeEdits(refusedEdits(ctx));
  const last = journal.findLast((entry) => entry.stage === stage.name && entry.outcome?.kind === "fail");
  const earlier =
    last?.outcome?.kind === "fail" && last.head && (await resolveCommit(repo, last.head.commit))
      ? {
          findings: last.outcome.findings ?? [],
          since: await diffOf(repo, last.head.commit, branchOf(run).head.commit),
        }
      : null;
  return ({ task }: DiffReviewer, attach: Attach) =>
    joinPrompt(
      `${task} ${READ_ONLY}`,
      about,
      section("diff", attach("change.diff", diff)),
      ...material,
      refused &&
        "The builder's tools refused the edits below, so they are not in the diff. The owner is asked about them before anything lands: judge the change as if they were made.",
      section("refused-edits", refused),
      earlier &&
        "This is a re-review. Judge whether the earlier findings are fixed, and what has changed since. Do not reopen the rest.",
      earlier && section("earlier-findings", listFindings(earlier.findings)),
      earlier && section("changed-since", attach("since.diff", earlier.since)),
      ONLY_MATERIAL,
      VERDICT_RESULT,
    );
}

/** What one reviewer said of this change while the other crashed or had to wait. Nobody is asked twice. */
function heardAbout({ journal, stage: { name } }: StageContext, patch: string): NonNullable<Outcome["heard"]> {
  const tries = journal.filter(
    ({ stage, outcome }) => stage === name && outcome?.kind !== "ruling" && outcome?.kind !== "interrupted",
  );
  const last = tries.at(-1);
  return last?.head?.patch === patch && last.outcome && "heard" in last.outcome ? { ...last.outcome.heard } : {};
}

/** A high or medium finding objects whatever the stated verdict, and a stated objection needs none. */
export function findingsOf({ verdict, findings }: Verdict): Finding[] {
  if (verdict === "pass" || blocking(findings).length) return findings;
  return [...findings, { severity: "medium", text: "The reviewer objected without naming a high or medium finding." }];
}

function objection(findings: Finding[], summary = "The review objected."): Fail<Reviewed> {
  return { kind: "fail", summary, findings, feedback: `${summary}\n${listFindings(findings)}` };
}
