import * as z from "zod";
import type { Run } from "@/db";
import { type AgentRole, nonEmpty, questionSchema } from "@/lib/agents";
import { agentFor } from "@/lib/config";
import { proposeFollowUps } from "@/lib/intake";
import { DROP, firstDenial, grantOptions, recommended, retryOption, reviseOption } from "@/lib/questions";
import { countOf, formatDuration, listOf } from "@/lib/text";
import type { Fail, Outcome, SharedEvidence } from "@/lib/types";
import { askInWorktree } from "../ask-agent";
import { earlierNotes, notesAfter, notesShape } from "../builder-notes";
import { describeAccess } from "../builder-prompt";
import type { RunQuestionDraft, StageContext, StageDefinition } from "../context";
import { bullets, joinPrompt, promptSection, runBackground, WHEN_TO_ASK } from "../prompt";
import { agentQuestion, nestedRepoQuestion } from "../questions/agent";
import { describeBranch } from "../questions/crash";
import { refusedEdits } from "../refused-edits";
import { commitWork } from "../worktree/commit";
import { changedTests } from "../worktree/testers-files";
import { doneSchema } from "./build";

const coverSchema = z.object({ requirement: z.int(), test: nonEmpty });
export type Cover = z.infer<typeof coverSchema>;

export const tester = {
  name: "tester",
  result: z.discriminatedUnion("status", [
    doneSchema.extend({ covers: z.array(coverSchema).nullish() }),
    questionSchema.extend(notesShape),
  ]),
} satisfies AgentRole;

type Written = Pick<SharedEvidence, "denials" | "caveats" | "ownerSteps" | "testFiles"> & { covers: Cover[] };

export const writeTests: StageDefinition<Written> = {
  name: "tests",
  label: "tests",
  kind: "work",
  roles: [tester],
  writes: true,
  testsOnly: true,
  voidsLater: true,
  commitsItself: true,
  run: haveTestsWritten,
  atLastRound: (run, _stage, fails) =>
    testerQuestion(
      run,
      fails,
      `The tester of ${run.orderId} has edited more than tests ${countOf(fails.length, "time")}.`,
      "If those files are tests, name them in the project's `tests` setting.",
    ),
};

async function haveTestsWritten(ctx: StageContext): Promise<Outcome<Written>> {
  const reply = await askInWorktree(ctx, tester, await testerPrompt(ctx));
  // The commit's message is left to the builder.
  const { nested, barred, ignoredNote } = await commitWork(ctx);
  const refused = refusedEdits(ctx);
  if (reply.kind !== "reply") return { ...reply, refused };
  const { result, denials } = reply;
  const notes = { ...notesAfter(ctx.journal, result), refused };
  if (result.status === "question") return { kind: "ask", question: agentQuestion(ctx, result, denials), ...notes };
  if (nested.length) return { kind: "ask", question: nestedRepoQuestion(ctx, nested), ...notes };
  if (barred) {
    const summary = `The tester may write only tests, so its edit to ${listOf(barred.paths)} was undone.`;
    const feedback = `${summary} Your tests are kept. See that they need nothing of what was undone.`;
    return { kind: "fail", backTo: ctx.stage.name, summary, feedback, output: barred.note, denials, ...notes };
  }
  proposeFollowUps(ctx.chief, ctx.order, result.followUps ?? []);
  const made = { testFiles: await changedTests(ctx), covers: result.covers ?? [] };
  return { kind: "pass", summary: result.summary ?? "", output: ignoredNote, denials, ...made, ...notes };
}

export function testerQuestion(run: Run, fails: Fail[], what: string, advice: string): RunQuestionDraft {
  const last = fails.at(-1);
  return {
    kind: "objection",
    question: `${what} How should it go on?`,
    context: `${describeBranch(run)}${firstDenial(last?.denials)}`,
    detail: last?.feedback,
    recommendation: `Give the tester a hint. ${advice}`,
    options: [
      recommended(reviseOption("Give a hint", writeTests.name)),
      retryOption("More rounds"),
      ...grantOptions(last?.denials),
      DROP,
    ],
  };
}

async function testerPrompt(ctx: StageContext): Promise<string> {
  const { config, settings, run } = ctx;
  const agent = config.agents[agentFor(config, ctx.project, tester.name, ctx.terms.agents)];
  return joinPrompt(
    `You are the tester of one work order, and nobody is watching. Write its tests in the working directory, a git worktree of ${ctx.project}, before the code exists. A builder then makes them pass, and cannot change them. Do not commit: Chief, the program that runs you, does.`,
    await runBackground(ctx),
    promptSection("handoff", run.handoff),
    run.head?.patch && "Earlier work on this order is already in the working directory. Go on from it.",
    "## How to work",
    bullets([
      "Write a test for each requirement, by the names that the design gives and in the project's own conventions. Each asserts a result. Bring old tests up to date where a requirement changes what they assert.",
      `Write only test files, and their fixtures and helpers${settings.tests.length ? `, which here include ${settings.tests.join(", ")}` : ""}. Any other edit is undone: no stub, no manifest, no config, and no test inside a file of code.`,
      `Chief runs \`${settings.check}\` with your tests on main's code. It must fail there, because the behaviour is missing and for no other reason. Run it yourself, and see that it reaches your tests.`,
      "If the builder calls a test wrong, judge that by the requirements. Mend the test, or keep it and say why.",
      `You have ${formatDuration(ctx.timeoutMs)} for this call. Your edits are kept if it runs out.`,
    ]),
    "## What you can reach",
    describeAccess(settings, agent?.sandbox ?? true),
    "## When to ask",
    WHEN_TO_ASK,
    "## Your result",
    'When you have finished, return status "done" with:',
    bullets([
      "summary: what the builder should know of the tests, in a few sentences.",
      "covers: for all of this order's tests, the number of the `requirement` and the `test`, as its file and name.",
      "caveats: what the owner should know, such as a requirement that you could not test.",
    ]),
    ...earlierNotes(ctx.journal),
  );
}
