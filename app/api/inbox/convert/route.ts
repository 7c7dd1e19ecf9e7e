import { z } from "zod";
import { route } from "@/lib/http/route";
import { convertNote } from "@/lib/intake/mail/notes";
import { PRIOS } from "@/lib/orders/types";

export const POST = route(
  z.object({ id: z.int(), project: z.string(), title: z.string(), body: z.string(), prio: z.enum(PRIOS).optional() }),
  (chief, { id, ...order }) => ({ order: convertNote(chief, id, order) }),
);
