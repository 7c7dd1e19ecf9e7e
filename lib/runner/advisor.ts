import * as z from "zod";
import { type AgentRole, nonEmpty } from "@/lib/agents";

/** Recommends an answer to a decision. It is the one role that belongs to no stage. */
export const advisor = {
  name: "advisor",
  result: z.object({ options: z.array(nonEmpty).default([]), recommendation: nonEmpty }),
} satisfies AgentRole;
