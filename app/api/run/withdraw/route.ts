import { z } from "zod";
import { withdrawApproval } from "@/lib/actions";
import { route } from "@/lib/http";

export const POST = route(z.object({ id: z.string(), gate: z.string().optional() }), (chief, { id, gate }) =>
  withdrawApproval(chief, id, gate),
);
