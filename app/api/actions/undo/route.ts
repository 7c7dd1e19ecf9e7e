import { z } from "zod";
import { undoAction } from "@/lib/actions";
import { route } from "@/lib/http";

export const POST = route(z.object({ id: z.int() }), (chief, { id }) => undoAction(chief, id));
