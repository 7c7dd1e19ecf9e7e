import { verdictSchema } from "@/lib/agents";
import type { StageDefinition } from "../context";
import { promptSection } from "../prompt";
import { type DiffReviewer, type Reviewed, reviewDiff } from "../review-diff";
import { build } from "./build";
import { check } from "./check";
import { filesOutsidePlan } from "./plan";

const testReviewer: DiffReviewer = {
  name: "test-reviewer",
  result: verdictSchema,
  task: "You review the tests of one change. Each new branch in the code needs a test, and so do both sides of a paired case. Tests that the change affects must be updated, not weakened. Names and places follow the project's convention. The check output must show that the regression suite really ran. Report each gap as a medium finding.",
};

export const testReview: StageDefinition<Reviewed> = {
  name: "test-review",
  label: "test review",
  kind: "review",
  roles: [testReviewer],
  holdsFor: "patch",
  backTo: build.name,
  run: async (ctx) =>
    reviewDiff(
      ctx,
      [testReviewer],
      [
        promptSection("files-outside-the-plan", (await filesOutsidePlan(ctx)).join("\n")),
        promptSection(
          "check-output",
          ctx.progress.passed.get(check.name)?.evidence.output ?? "This project has no check.",
        ),
      ],
    ),
};
