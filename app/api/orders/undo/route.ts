import { z } from "zod";
import { undoBatch } from "@/lib/changes";
import { route } from "@/lib/http";

export const POST = route(z.object({ batch: z.string() }), (chief, { batch }) => ({ batch: undoBatch(chief, batch) }));
