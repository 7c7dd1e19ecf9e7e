import { containsCommit, git } from "@/lib/git";
import { describeEnding, succeeded } from "@/lib/jobs";
import { noCheckQuestion, openQuestionFor, redMainCause, redMainQuestion } from "@/lib/questions";
import { tailOf } from "@/lib/text";
import type { Outcome } from "@/lib/types";
import type { StageContext, StageDefinition } from "../../context";
import { cannotStartQuestion } from "../../questions/agent";
import { checkFailed, checkUntouched, greenCommits, recordRedMain, redMainOf } from "../../red-main";
import { shippingCommit } from "../context";
import { lookedAt } from "./look";

export const releaseCheck: StageDefinition<{ commit: string }> = {
  name: "release-check",
  label: "release check",
  kind: "check",
  holdsFor: "commit",
  untimed: true,
  run: checkWhatShips,
};

/** A failure is a red main like any other: one question for the project, which goes once main passes. */
async function checkWhatShips(ctx: StageContext): Promise<Outcome<{ commit: string }>> {
  const { chief, project, settings } = ctx;
  const commit = shippingCommit(ctx);
  const { alreadyLive, theirs } = lookedAt(ctx);
  if (alreadyLive && (!settings.push || (theirs && (await containsCommit(ctx.repo, theirs, commit)))))
    return { kind: "skipped", summary: "Nothing goes out." };
  if (settings.check === undefined) return { kind: "ask", question: noCheckQuestion(project) };
  if (settings.check === "none") return { kind: "skipped", summary: "The project has `check: none`." };
  if (await hasPassed(ctx, commit))
    return { kind: "skipped", summary: "This tree has passed the check already.", commit };

  // While that question is open, each cycle checks a changed main by itself.
  if (!(openQuestionFor(chief, redMainCause(project)) && redMainOf(chief, project))) {
    const result = await checkUntouched(ctx, commit, settings.check);
    const { ending, denials } = result;
    const output = `$ ${settings.check}\n${tailOf(result.output, 4000)}`.trim();
    if (succeeded(result)) return { kind: "pass", commit, output };
    if (ending.kind === "cancelled") return { kind: "interrupted" };
    if (ending.kind === "not-started") return { kind: "ask", question: cannotStartQuestion(null, ending.message) };
    if (!checkFailed(result)) return { kind: "crash", cause: describeEnding(ending), detail: output, denials };
    recordRedMain(ctx, commit, settings.check, result);
  }
  const red = redMainOf(chief, project);
  return red ? { kind: "ask", question: redMainQuestion(project, red), output: red.output } : { kind: "interrupted" };
}

async function hasPassed(ctx: StageContext, commit: string): Promise<boolean> {
  const green = greenCommits(ctx);
  if (green.length === 0 || green.includes(commit)) return green.length > 0;
  const input = [commit, ...green].map((each) => `${each}^{tree}`).join("\n");
  const [tree = "", ...trees] = (await git(ctx.repo, ["cat-file", "--batch-check=%(objectname)"], { input })).split(
    "\n",
  );
  return trees.includes(tree);
}
