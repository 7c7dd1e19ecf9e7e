import { verdictSchema } from "@/lib/agents";
import { commitsBetween } from "@/lib/git";
import { ruleOnCommits } from "@/lib/release";
import { branchOf, endingsOf, evidenceFrom, type StageDefinition } from "../context";
import { bullets, promptSection } from "../prompt";
import { type DiffReviewer, type Reviewed, reviewDiff } from "../review-diff";
import { build } from "./build";
import { filesOutsidePlan } from "./plan";
import { planReview } from "./plan-review";

export const reviewer: DiffReviewer = {
  name: "reviewer",
  result: verdictSchema,
  task: [
    "You review one change before it is merged with nobody watching. You get the order, the diff and the evidence, and nothing that its builder said. Judge, in this order:",
    bullets([
      "Was the order met? Take each thing that it and the owner's later words ask for, and find where the change does it. A clean diff that leaves one out, stubs it or solves another problem is a high finding.",
      "Is it correct? Read the code around the diff and its callers. Think of empty, wrong and repeated input, and of data that exists already.",
      "Does the evidence bear it out? A passing check proves only what its tests assert. A test that was weakened or removed to get a pass is a high finding.",
      "Does it keep to the owner's instructions, and do nothing that the order did not ask for?",
    ]),
    "What must be done by hand to ship it, such as running its migration, is put to the owner separately and is no finding.",
  ].join("\n\n"),
};

export const securityReviewer: DiffReviewer = {
  name: "security-reviewer",
  result: verdictSchema,
  task: [
    "You review the security of one change before it is merged with nobody watching. Another reviewer judges whether it meets the order. Follow each input that the change takes to where it is used, and look for:",
    bullets([
      "injection into a query, a command, a path or a page",
      "missing authentication or authorisation, and unsafe defaults",
      "secrets in code, logs or responses, and data that leaves the system",
      "new dependencies, and scripts that run when they are installed",
    ]),
    "Say for each finding who could use it, and how. A weakness that the change neither adds nor widens is low.",
  ].join("\n\n"),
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
