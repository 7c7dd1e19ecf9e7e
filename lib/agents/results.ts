import * as z from "zod";
import type { Role } from "@/lib/config";

export const nonEmpty = z.string().trim().min(1);

export const findingSchema = z.object({
  severity: z.enum(["high", "medium", "low"]),
  text: nonEmpty,
  file: z.string().nullish(),
  line: z.int().nullish(),
});

/** What an audit's finding can be about, earliest first. */
export const LAYERS = ["requirements", "design", "plan"] as const;

export type ReviewFinding = z.infer<typeof findingSchema> & { layer?: (typeof LAYERS)[number] | null };

export const verdictSchema = z.object({
  verdict: z.enum(["pass", "object"]),
  findings: z.array(findingSchema).default([]),
});
export type ReviewVerdict = z.infer<typeof verdictSchema>;

export const questionSchema = z.object({
  status: z.literal("question"),
  question: nonEmpty,
  options: z.array(nonEmpty).nullish(),
  recommendation: z.string().nullish(),
});
export type AgentQuestion = z.infer<typeof questionSchema>;

/** A role with what its agent must return. Anything else is a crash. */
export interface AgentRole<Result = unknown> {
  name: Role;
  result: z.ZodType<Result>;
}

export type RoleResult<R extends AgentRole> = z.infer<R["result"]>;
