import { z } from "zod";
import { sendNote } from "@/lib/actions";
import { route } from "@/lib/http";

export const POST = route(z.object({ id: z.string(), text: z.string() }), (chief, { id, text }) =>
  sendNote(chief, id, text),
);
