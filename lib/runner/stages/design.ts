import * as z from "zod";
import { type AgentRole, nonEmpty, questionSchema } from "@/lib/agents";
import { designText } from "@/lib/runs";
import type { Design } from "@/lib/types";
import { askInWorktree } from "../ask-agent";
import type { StageContext, StageDefinition } from "../context";
import {
  bullets,
  joinPrompt,
  prerequisitesDelivered,
  promptSection,
  READ_ONLY,
  runBackground,
  WHEN_TO_ASK,
} from "../prompt";
import { agentQuestion } from "../questions/agent";

export const designer = {
  name: "designer",
  result: z.discriminatedUnion("status", [
    z.object({ status: z.literal("done"), requirements: z.array(nonEmpty).min(1), design: nonEmpty }),
    questionSchema,
  ]),
} satisfies AgentRole;

const OWN_NUMBER = /^(R(EQ)?-?\d+[.):]?|\d+[.)])\s+(?=\S)/i;

export const design: StageDefinition<Design> = {
  name: "design",
  label: "design",
  kind: "work",
  roles: [designer],
  voidsLater: true,
  material: (made) => promptSection("requirements-and-design", designText(made)),
  decisions: ({ requirements }) => requirements.map((text, at) => `Requirement ${at + 1}: ${text}`),
  async run(ctx) {
    const reply = await askInWorktree(ctx, designer, await designerPrompt(ctx));
    if (reply.kind !== "reply") return reply;
    const { result } = reply;
    if (result.status === "question") return { kind: "ask", question: agentQuestion(ctx, result, reply.denials) };
    const requirements = result.requirements.map((text) => text.replace(OWN_NUMBER, ""));
    return { kind: "pass", requirements, design: result.design };
  },
};

async function designerPrompt(ctx: StageContext): Promise<string> {
  return joinPrompt(
    `You settle the requirements and the design of one large work order before anything is planned or built. A critic will attack both, and a tester who has not seen your reasoning will write tests from them. ${READ_ONLY}`,
    await runBackground(ctx),
    prerequisitesDelivered(ctx),
    promptSection("handoff", ctx.run.handoff),
    ctx.progress.passed.has(ctx.stage.name) &&
      "Revise the requirements and the design above, and return both whole. Leave the requirements as they are unless a finding or the owner is about them, and add a new one at the end, so that the numbers hold. What concerns only the plan goes to the planner.",
    'Return status "done" with:',
    bullets([
      "requirements: all that the order and the owner ask for, and nothing more. Each is one behaviour that a test can show, errors and edge cases too. Chief numbers them from 1.",
      "design: in Markdown, how the code will meet them: its parts, the names and signatures that tests will call, its data, and what becomes of data that exists already. End with the alternatives that you reject, and why. Say of each assumption whether you have verified it.",
    ]),
    "Ask for nothing that the code, its docs or its history can tell you.",
    WHEN_TO_ASK,
  );
}
