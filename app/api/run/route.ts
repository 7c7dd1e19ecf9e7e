import { z } from "zod";
import { route } from "@/lib/http/route";
import { readRun } from "@/lib/views/run";

export const GET = route(z.object({ run: z.coerce.number<number>().int() }), (chief, { run }) => readRun(chief, run));
