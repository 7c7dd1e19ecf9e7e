import { z } from "zod";
import { startNow } from "@/lib/actions";
import { triage } from "@/lib/changes";
import { route } from "@/lib/http";
import { getOrder } from "@/lib/orders";
import { ORDER_FLOWS } from "@/lib/types";

/** Approves the order as it was shown, if it is autonomous, and starts it: both or neither. Answers with its run. */
export const POST = route(
  z.object({ id: z.string(), seen: z.string(), flow: z.enum(ORDER_FLOWS).optional() }),
  (chief, { flow, ...target }) =>
    chief.write(() => {
      if (getOrder(chief, target.id).art !== "autonomous") return startNow(chief, target, flow).id;
      triage(chief, [target], { verdict: "approve" });
      return startNow(chief, target).id;
    }),
);
