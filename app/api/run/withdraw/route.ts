import { z } from "zod";
import { withdrawApproval } from "@/lib/actions";
import { route } from "@/lib/http";

export const POST = route(z.object({ id: z.string() }), (chief, { id }) => withdrawApproval(chief, id));
