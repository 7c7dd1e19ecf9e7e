import { z } from "zod";
import { reorderOrder } from "@/lib/actions";
import { route } from "@/lib/http";

const input = z.object({ id: z.string(), where: z.enum(["before", "after"]), other: z.string() });

export const POST = route(input, (chief, { id, where, other }) => ({ batch: reorderOrder(chief, id, where, other) }));
