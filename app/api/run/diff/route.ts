import { z } from "zod";
import { route } from "@/lib/http";
import { readRunDiff } from "@/lib/views";

const input = z.object({
  run: z.coerce.number<number>().int(),
  commit: z.string(),
  file: z.string().optional(),
  since: z.string().optional(),
});

export const GET = route(input, (chief, { run, commit, ...options }) => readRunDiff(chief, run, commit, options));
