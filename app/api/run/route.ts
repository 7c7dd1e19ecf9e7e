import { z } from "zod";
import { route } from "@/lib/http";
import { readRun } from "@/lib/views";

export const GET = route(z.object({ run: z.coerce.number<number>().int() }), (chief, { run }) => readRun(chief, run));
