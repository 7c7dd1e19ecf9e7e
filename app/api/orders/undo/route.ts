import { z } from "zod";
import { route } from "@/lib/http/route";
import { undo } from "@/lib/orders/undo";

export const POST = route(z.object({ batch: z.string() }), (chief, { batch }) => ({ batch: undo(chief, batch) }));
