import { verdictSchema } from "@/lib/agents";
import type { StageDefinition } from "../context";
import { bullets, promptSection } from "../prompt";
import { type DiffReviewer, type Reviewed, reviewDiff } from "../review-diff";
import { build } from "./build";
import { filesOutsidePlan } from "./plan";

const testReviewer: DiffReviewer = {
  name: "test-reviewer",
  result: verdictSchema,
  task: [
    "You review the tests of one change. Others judge its code. Ask whether these tests would fail if the order were not met, and report each gap as a medium finding:",
    bullets([
      "Each thing that the order asks for needs a test. So does each new branch in the code, and both sides of a paired case.",
      "A test asserts a result, and not only that code runs or that a mock was called.",
      "Tests that the change affects are updated, not weakened.",
      "Names and places follow the project's convention.",
      "The check's output shows that the new tests and the regression suite really ran.",
    ]),
  ].join("\n\n"),
};

export const testReview: StageDefinition<Reviewed> = {
  name: "test-review",
  label: "test review",
  kind: "review",
  roles: [testReviewer],
  holdsFor: "patch",
  backTo: build.name,
  async run(ctx) {
    const stray = promptSection("files-outside-the-plan", (await filesOutsidePlan(ctx)).join("\n"));
    const outcome = await reviewDiff(ctx, [testReviewer], [stray]);
    // The owner's own work has skipped the tester.
    const isSkipped = !ctx.progress.passed.has(ctx.stage.backTo ?? "");
    return outcome.kind === "fail" && isSkipped ? { ...outcome, backTo: build.name } : outcome;
  },
};
