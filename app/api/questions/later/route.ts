import { z } from "zod";
import { route } from "@/lib/http";
import { postponeQuestion } from "@/lib/queue";
import { HOUR } from "@/lib/text";

/** Long enough to last the working day, and short enough to be over by the next morning. */
const LATER = 12 * HOUR;

export const POST = route(z.object({ id: z.int() }), (chief, { id }) =>
  postponeQuestion(chief, id, chief.now() + LATER),
);
