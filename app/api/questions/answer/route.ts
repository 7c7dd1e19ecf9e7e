import { z } from "zod";
import { route } from "@/lib/http/route";
import { answerQuestion } from "@/lib/questions/answer";

const input = z.object({
  id: z.int(),
  option: z.string().optional(),
  text: z.string().optional(),
  dependents: z.enum(["go", "hold"]).optional(),
  followUp: z.string().optional(),
  message: z.string().optional(),
});

export const POST = route(input, async (chief, { id, ...reply }) => ({ said: await answerQuestion(chief, id, reply) }));
