import { z } from "zod";
import { revertOrder } from "@/lib/actions";
import { route } from "@/lib/http";
import { getOrder } from "@/lib/orders";

/** Answers with the run of the revert. */
export const POST = route(
  z.object({ id: z.string() }),
  async (chief, { id }) => getOrder(chief, await revertOrder(chief, id)).runId,
);
