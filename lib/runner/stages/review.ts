import type { Finding, Verdict } from "@/lib/agents";
import { changedPaths, commitsBetween, diffOf, resolveCommit } from "@/lib/git";
import { blocking, listFindings } from "@/lib/questions";
import { ruleOnCommits } from "@/lib/release";
import type { Outcome } from "@/lib/types";
import { askAgent, readOnly } from "../ask-agent";
import { branchOf, type StageContext } from "../context";
import { strayFiles } from "../plan/check";
import { background } from "../prompts/parts";
import { type ReviewMaterial, reviewerPrompt } from "../prompts/review";
import { describeEdits, refusedEdits } from "../refused-edits";
import { openWorktree } from "../worktree/open";

/** Serves both the review and the test review: the flow says which reviewers sit. */
export async function review(ctx: StageContext): Promise<Outcome> {
  const { repo, run, progress, step } = ctx;
  const { base, head } = branchOf(run);
  const plan = progress.passed.get("plan")?.evidence.plan;
  const stray = plan ? strayFiles(plan, await changedPaths(repo, base, head.commit)) : [];
  const last = ctx.journal.findLast((entry) => entry.stage === step.stage && entry.outcome?.kind === "fail");
  const planAgreed =
    progress.passed.get("plan-review")?.how === "pass" && !progress.passed.get("build")?.evidence.byHand;
  if (step.stage === "review" && run.mode === "dialog" && planAgreed && stray.length === 0 && !last) {
    return { kind: "skipped", summary: "Both agents passed the plan, and the diff stays inside it." };
  }
  // Asking again about the same change would be rolling dice until one says yes.
  const standing = progress.fails.get(step.stage)?.findLast((fail) => fail.head?.patch === head.patch);
  if (standing)
    return objection(standing.findings ?? [], "This is the change that was objected to, so the findings stand.");

  const roles = step.roles ?? ["reviewer"];
  const worktree = await openWorktree(ctx);
  const material: ReviewMaterial = {
    background: await background(ctx),
    diff: await diffOf(repo, base, head.commit),
    stray,
    refused: describeEdits(refusedEdits(ctx.journal)),
    checkOutput: progress.passed.get("check")?.evidence.output,
  };
  if (last?.outcome?.kind === "fail" && last.head && (await resolveCommit(repo, last.head.commit))) {
    material.earlier = {
      findings: last.outcome.findings ?? [],
      since: await diffOf(repo, last.head.commit, head.commit),
    };
  }
  const heard = heardAbout(ctx, head.patch);
  const due = roles.filter((role) => !heard[role]);
  const replies = await readOnly(ctx, due[0] ?? "reviewer", () =>
    Promise.all(due.map((role) => askAgent(ctx, role, worktree, (attach) => reviewerPrompt(role, material, attach)))),
  );
  if (!Array.isArray(replies)) return { ...replies, heard };
  for (const [index, role] of due.entries()) {
    const reply = replies[index];
    if (reply?.kind === "reply") heard[role] = reply.result;
  }
  const missing = replies.find((reply) => reply.kind !== "reply");
  if (missing) return { ...missing, heard };

  const findings = Object.values(heard).flatMap(findingsOf);
  if (blocking(findings).length) return objection(findings);
  if (step.stage === "review")
    ruleOnCommits(ctx.chief, run.project, await commitsBetween(repo, base, head.commit), "reviewed");
  return { kind: "pass", findings };
}

/** What one reviewer said of this change while the other crashed or had to wait. Nobody is asked twice. */
function heardAbout({ journal, step }: StageContext, patch: string): NonNullable<Outcome["heard"]> {
  const tries = journal.filter(
    ({ stage, outcome }) => stage === step.stage && outcome?.kind !== "ruling" && outcome?.kind !== "interrupted",
  );
  const last = tries.at(-1);
  return last?.head?.patch === patch && last.outcome && "heard" in last.outcome ? { ...last.outcome.heard } : {};
}

/** A high or medium finding objects whatever the stated verdict, and a stated objection needs none. */
export function findingsOf({ verdict, findings }: Verdict): Finding[] {
  if (verdict === "pass" || blocking(findings).length) return findings;
  return [...findings, { severity: "medium", text: "The reviewer objected without naming a high or medium finding." }];
}

function objection(findings: Finding[], summary = "The review objected."): Outcome {
  return { kind: "fail", summary, findings, feedback: `${summary}\n${listFindings(findings)}` };
}
