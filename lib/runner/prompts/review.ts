import type { Finding } from "@/lib/agents";
import type { Attach } from "@/lib/jobs";
import { listFindings } from "@/lib/questions";
import type { ReviewRole } from "@/lib/runs";
import { FINDINGS_RESULT, ONLY_MATERIAL, prompt, READ_ONLY, section } from "./parts";

const TASKS: Record<ReviewRole, string> = {
  reviewer:
    "You review one change before it is merged with nobody watching. Judge whether it does what the order asks, is correct, keeps to the project's briefing, and does nothing else.",
  "security-reviewer":
    "You review the security of one change before it is merged with nobody watching: injection, authentication and authorisation, secrets, unsafe defaults, new dependencies, and data that leaves the system.",
  "test-reviewer":
    "You review the tests of one change. Each new branch in the code needs a test, and so do both sides of a paired case. Tests that the change affects must be updated, not weakened. Names and places follow the project's convention. The check output must show that the regression suite really ran. Report each gap as a medium finding.",
};

const VERDICT = `Return the verdict "pass" or "object", with your findings. ${FINDINGS_RESULT}`;

export interface ReviewMaterial {
  background: string;
  diff: string;
  earlier?: { findings: Finding[]; since: string };
  stray: string[];
  /** Edits that the builder's CLI refused, in full. */
  refused: string;
  checkOutput?: string;
}

/** Nothing that the builder said is in here, not even its commit message. */
export function reviewerPrompt(role: ReviewRole, material: ReviewMaterial, attach: Attach): string {
  const { earlier } = material;
  return prompt(
    `${TASKS[role]} ${READ_ONLY}`,
    material.background,
    section("diff", attach("change.diff", material.diff)),
    section("files-outside-the-plan", material.stray.join("\n")),
    material.refused &&
      "The builder's tools refused the edits below, so they are not in the diff. The owner is asked about them before anything lands: judge the change as if they were made.",
    section("refused-edits", material.refused),
    role === "test-reviewer" && section("check-output", material.checkOutput ?? "This project has no check."),
    earlier &&
      "This is a re-review. Judge whether the earlier findings are fixed, and what has changed since. Do not reopen the rest.",
    earlier && section("earlier-findings", listFindings(earlier.findings)),
    earlier && section("changed-since", attach("since.diff", earlier.since)),
    ONLY_MATERIAL,
    VERDICT,
  );
}

export function releaseReviewerPrompt(
  { briefing, commits, earlier }: { briefing: string; commits: string; earlier: Finding[] },
  attach: Attach,
): string {
  return prompt(
    `You review commits that are about to go to production and that no review has passed. The working directory holds what would ship. Object to what is broken, unfinished, destructive or leaks a secret, unless a later commit has fixed it. ${READ_ONLY}`,
    section("project-briefing", briefing),
    section("commits", attach("commits.diff", commits)),
    section("earlier-findings", listFindings(earlier)),
    ONLY_MATERIAL,
    VERDICT,
  );
}
