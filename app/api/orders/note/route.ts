import { z } from "zod";
import { route } from "@/lib/http/route";
import { sendNote } from "@/lib/runs/note";

export const POST = route(z.object({ id: z.string(), text: z.string() }), (chief, { id, text }) =>
  sendNote(chief, id, text),
);
