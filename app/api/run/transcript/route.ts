import { z } from "zod";
import { route } from "@/lib/http";
import { readRunTranscript } from "@/lib/views";

const whole = z.coerce.number<number>().int().min(0);

export const GET = route(z.object({ run: whole, job: z.string(), offset: whole }), (chief, { run, job, offset }) =>
  readRunTranscript(chief, run, job, offset),
);
