import * as z from "zod";
import { verdictSchema } from "@/lib/agents/results";
import { askInWorktree } from "@/lib/runner/ask-agent";
import { defineFlow } from "@/lib/runner/define-flow";
import { joinPrompt, promptSection, runBackground } from "@/lib/runner/prompt";
import { prepare } from "@/lib/runner/stages/prepare";

/* A flow that Chief does not have, made from the parts that its own stages use. It has no gate and lands nothing. */

const writer = { name: "writer", result: z.object({ thesis: z.string() }) };
const critic = { name: "critic", result: verdictSchema };

export const draft = {
  name: "draft",
  label: "draft",
  kind: "work",
  roles: [writer],
  writes: true,
  material: ({ thesis }) => promptSection("thesis", thesis),
  async run(ctx) {
    const text = joinPrompt("Write the essay.", await runBackground(ctx));
    const reply = await askInWorktree(ctx, writer, text);
    return reply.kind === "reply" ? { kind: "pass", thesis: reply.result.thesis } : reply;
  },
};

export const critique = {
  name: "critique",
  label: "critique",
  kind: "review",
  roles: [critic],
  backTo: draft.name,
  rounds: 4,
  async run(ctx) {
    const reply = await askInWorktree(ctx, critic, joinPrompt("Find the gaps.", await runBackground(ctx)));
    if (reply.kind !== "reply") return reply;
    const { verdict, findings } = reply.result;
    return verdict === "pass" ? { kind: "pass" } : { kind: "fail", findings, feedback: findings[0].text };
  },
};

export const ESSAY = defineFlow("essay", [prepare, draft, critique]);
