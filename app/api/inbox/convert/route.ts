import { z } from "zod";
import { route } from "@/lib/http";
import { convertNote } from "@/lib/intake";
import { PRIOS } from "@/lib/types";

export const POST = route(
  z.object({ id: z.int(), project: z.string(), title: z.string(), body: z.string(), prio: z.enum(PRIOS).optional() }),
  (chief, { id, ...order }) => ({ order: convertNote(chief, id, order) }),
);
