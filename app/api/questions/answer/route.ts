import { z } from "zod";
import { answerQuestion } from "@/lib/actions";
import { route } from "@/lib/http";

const input = z.object({
  id: z.int(),
  option: z.string().optional(),
  text: z.string().optional(),
  dependents: z.enum(["go", "hold"]).optional(),
  followUp: z.string().optional(),
  message: z.string().optional(),
});

export const POST = route(input, async (chief, { id, ...reply }) => ({ said: await answerQuestion(chief, id, reply) }));
