import { z } from "zod";
import { route } from "@/lib/http/route";
import { getOrder } from "@/lib/orders/find";
import { revertOrder } from "@/lib/runs/revert";

/** Answers with the run of the revert. */
export const POST = route(
  z.object({ id: z.string() }),
  async (chief, { id }) => getOrder(chief, await revertOrder(chief, id)).runId,
);
