import { verdictSchema } from "@/lib/agents";
import { commitsBetween } from "@/lib/git";
import { ruleOnCommits } from "@/lib/release";
import { branchOf, endingsOf, evidenceFrom, type StageDefinition } from "../context";
import { promptSection } from "../prompt";
import { type DiffReviewer, type Reviewed, reviewDiff } from "../review-diff";
import { build } from "./build";
import { filesOutsidePlan } from "./plan";
import { planReview } from "./plan-review";

export const reviewer: DiffReviewer = {
  name: "reviewer",
  result: verdictSchema,
  task: "You review one change before it is merged with nobody watching. Judge whether it does what the order asks, is correct, keeps to the project's briefing, and does nothing else.",
};

export const securityReviewer: DiffReviewer = {
  name: "security-reviewer",
  result: verdictSchema,
  task: "You review the security of one change before it is merged with nobody watching: injection, authentication and authorisation, secrets, unsafe defaults, new dependencies, and data that leaves the system.",
};

export const review: StageDefinition<Reviewed> = {
  name: "review",
  label: "review",
  kind: "review",
  roles: [reviewer],
  holdsFor: "patch",
  backTo: build.name,
  async run(ctx) {
    const { chief, repo, run, progress, journal } = ctx;
    const stray = await filesOutsidePlan(ctx);
    const planAgreed = progress.passed.get(planReview.name)?.how === "pass" && !evidenceFrom(progress, build).byHand;
    if (run.mode === "dialog" && planAgreed && stray.length === 0 && endingsOf(journal, review, "fail").length === 0)
      return { kind: "skipped", summary: "Both agents passed the plan, and the diff stays inside it." };
    const outcome = await reviewDiff(
      ctx,
      [reviewer, securityReviewer],
      [promptSection("files-outside-the-plan", stray.join("\n"))],
    );
    if (outcome.kind !== "pass") return outcome;
    const { base, head } = branchOf(run);
    ruleOnCommits(chief, "dispatcher", run.project, await commitsBetween(repo, base, head.commit), "reviewed");
    return outcome;
  },
};
