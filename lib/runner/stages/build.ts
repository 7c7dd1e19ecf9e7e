import * as z from "zod";
import { type AgentRole, nonEmpty, questionSchema, type RefusedEdit } from "@/lib/agents";
import { proposeFollowUps } from "@/lib/intake";
import { describeDenial } from "@/lib/questions";
import { listOf } from "@/lib/text";
import type { Outcome, SharedEvidence } from "@/lib/types";
import { askAgent } from "../ask-agent";
import { changeBreaksService, sentBackForService } from "../broken-service";
import { notesAfter, notesShape } from "../builder-notes";
import { builderPrompt } from "../builder-prompt";
import { branchOf, type StageContext, type StageDefinition } from "../context";
import { disputeOf, disputeQuestion } from "../dispute";
import { agentQuestion, nestedRepoQuestion } from "../questions/agent";
import { describeEdits, makeEdits, namesOf, refusedEdits, rulingOnEdits, stillRefused } from "../refused-edits";
import { makeRevert } from "../revert";
import { rewordOwnCommit } from "../reword";
import { commitWork } from "../worktree/commit";
import { describeLeftOut } from "../worktree/doubts";
import { openWorktree } from "../worktree/open";
import { testersWork } from "../worktree/testers-files";

export const doneSchema = z.object({
  status: z.literal("done"),
  subject: z.string().nullish(),
  summary: z.string().nullish(),
  ...notesShape,
  followUps: z.array(z.object({ title: nonEmpty, body: z.string().nullish() })).nullish(),
});

export const builder = {
  name: "builder",
  result: z.discriminatedUnion("status", [doneSchema, questionSchema.extend(notesShape)]),
} satisfies AgentRole;

const builderAfterTester = {
  name: "builder",
  result: z.discriminatedUnion("status", [
    doneSchema.extend({ wrongTests: z.string().nullish() }),
    questionSchema.extend(notesShape),
  ]),
} satisfies AgentRole;

type Built = Pick<SharedEvidence, "denials" | "byHand" | "caveats" | "ownerSteps">;

export const build: StageDefinition<Built> = {
  name: "build",
  label: "build",
  kind: "work",
  roles: [builder],
  writes: true,
  mustChange: true,
  voidsLater: true,
  commitsItself: true,
  run: makeChange,
  atLastRound: disputeQuestion,
};

async function makeChange(ctx: StageContext): Promise<Outcome<Built>> {
  const { run, order } = ctx;
  if (order.reverts && !run.head?.patch) return makeRevert(ctx, order.reverts);
  if (order.reverts && !ctx.progress.back) return { kind: "pass", summary: "Git has made the revert." };
  const worktree = await openWorktree(ctx);
  const ruled = rulingOnEdits(ctx);
  const unmade = ruled ? await makeEdits(ctx, worktree, ruled) : refusedEdits(ctx);
  if (ruled && !ruled.text) {
    const summary = ruled.edits.length
      ? `You allowed ${listOf(namesOf(ruled.edits))}.${unmade.length ? ` Chief could not make ${listOf(namesOf(unmade))}.` : ""}`
      : "The refused edits are left out.";
    return { kind: "pass", summary, ...withRefusals(unmade) };
  }

  const before = branchOf(run).head.commit;
  const now: RefusedEdit[] = [];
  const onRefused = (edits: RefusedEdit[]) => void now.push(...edits);
  const role = testersWork(run.flow, ctx.progress) ? builderAfterTester : builder;
  const ask = async (servicesOff: boolean) => {
    const text = await builderPrompt({ ...ctx, servicesOff });
    return askAgent({ ...ctx, servicesOff }, role, worktree, () => text, onRefused);
  };
  let reply = await ask(sentBackForService(ctx));
  if (reply.kind === "crash" && reply.service) {
    await commitWork(ctx);
    if (await changeBreaksService(ctx, reply)) reply = await ask(true);
  }
  const done = reply.kind === "reply" && reply.result.status === "done" ? reply.result : null;
  // However the call ended, its edits are kept.
  const { changes, nested, ignoredNote, byServices, barred } = await commitWork(ctx, done?.summary, done?.subject);
  // Its edits were committed earlier, as after a kill, or it was asked for another subject and no more.
  if (done?.subject && changes.length === 0 && run.head?.patch)
    await rewordOwnCommit(ctx, { subject: done.subject }, { body: done.summary });
  const refused = await stillRefused(ctx, worktree, { earlier: unmade, now, since: before });
  if (reply.kind !== "reply") return { ...reply, refused };
  const caveats = [...(reply.result.caveats ?? []), ...describeLeftOut(byServices)];
  const notes = notesAfter(ctx.journal, { ...reply.result, caveats });
  if (reply.result.status === "question")
    return { kind: "ask", question: agentQuestion(ctx, reply.result, reply.denials), refused, ...notes };
  if (nested.length) return { kind: "ask", question: nestedRepoQuestion(ctx, nested), refused, ...notes };
  if (!ctx.stage.dry) proposeFollowUps(ctx.chief, order, reply.result.followUps ?? []);
  const dispute = disputeOf(ctx, reply.result, barred);
  if (dispute) return { ...dispute, refused, ...notes };
  const summary = reply.result.summary ?? "";
  const output = [ignoredNote, ...reply.denials.map(describeDenial)].filter(Boolean).join("\n");
  return { kind: "pass", summary, denials: reply.denials, ...notes, ...withRefusals(refused, output || undefined) };
}

function withRefusals(refused: RefusedEdit[], note?: string) {
  if (refused.length === 0) return { output: note };
  const refusedText = `These edits were refused, and are not in the commit:\n${describeEdits(refused)}`;
  return { refused, output: [note, refusedText].filter(Boolean).join("\n\n") };
}
