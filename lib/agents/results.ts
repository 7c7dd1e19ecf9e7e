import * as z from "zod";
import type { Role } from "@/lib/config";

const said = z.string().trim().min(1);

const finding = z.object({
  severity: z.enum(["high", "medium", "low"]),
  text: said,
  file: z.string().nullish(),
  line: z.int().nullish(),
});
export type Finding = z.infer<typeof finding>;

const verdict = z.object({ verdict: z.enum(["pass", "object"]), findings: z.array(finding).default([]) });
export type Verdict = z.infer<typeof verdict>;

const question = z.object({
  status: z.literal("question"),
  question: said,
  options: z.array(said).nullish(),
  recommendation: z.string().nullish(),
});
export type AgentQuestion = z.infer<typeof question>;

const followUp = z.object({ title: said, body: z.string().nullish() });
export type FollowUp = z.infer<typeof followUp>;

const rating = z.enum(["risk", "warning", "safe"]);
export type Rating = z.infer<typeof rating>;

/** Sections may come back empty: the plan stage names what is missing and sends the plan back. */
const plan = z.object({
  understanding: z.string().default(""),
  assumptions: z.array(z.string()).default([]),
  impact: z.array(z.string()).default([]),
  successCriteria: z.array(z.string()).default([]),
  steps: z.array(z.object({ step: z.string().default(""), verify: z.string().default("") })).default([]),
});
export type Plan = z.infer<typeof plan>;

/** What each role must return. Anything else is a crash. */
export const RESULTS = {
  builder: z.discriminatedUnion("status", [
    z.object({
      status: z.literal("done"),
      summary: z.string().nullish(),
      followUps: z.array(followUp).nullish(),
    }),
    question,
  ]),
  reviewer: verdict,
  "release-reviewer": verdict,
  "test-reviewer": verdict,
  "security-reviewer": verdict,
  advisor: z.object({ options: z.array(said).default([]), recommendation: said }),
  planner: z.discriminatedUnion("status", [z.object({ status: z.literal("done"), plan, rating }), question]),
  "plan-reviewer": z.object({ rating, findings: z.array(finding).default([]) }),
} satisfies Record<Role, z.ZodType>;

export type ResultOf<R extends Role> = z.infer<(typeof RESULTS)[R]>;
