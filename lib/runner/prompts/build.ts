import type { StageContext } from "../context";
import { background, prompt, QUESTION_RESULT, section } from "./parts";

export async function builderPrompt(ctx: StageContext): Promise<string> {
  const { progress, settings, run } = ctx;
  const planned = progress.passed.has("plan");
  return prompt(
    "You are the builder of one work order. Carry it out by editing the files in the working directory, a git worktree made for it. Do not commit, push or deploy: your edits are committed, checked and reviewed after you finish.",
    planned && "Follow the approved plan, and change only the files in its impact list.",
    await background(ctx),
    section("handoff", run.handoff),
    run.head?.patch && "Earlier work on this order is already in the working directory. Go on from it.",
    section("fix-this", progress.feedback.join("\n\n")),
    settings.check !== "none" && `Your work must pass this check: ${settings.check}`,
    'When you have finished, return status "done" with a short summary for the commit message. Put ideas that are outside this order in followUps (title and body), and leave them undone.',
    QUESTION_RESULT,
  );
}
