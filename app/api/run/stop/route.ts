import { z } from "zod";
import { route } from "@/lib/http/route";
import { triage } from "@/lib/orders/triage";

export const POST = route(z.object({ id: z.string() }), (chief, target) =>
  triage(chief, [target], { verdict: "hold" }),
);
