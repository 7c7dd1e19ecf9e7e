import { z } from "zod";
import { route } from "@/lib/http";
import { clearProposals } from "@/lib/views";

export const POST = route(z.object({ ids: z.array(z.string()).max(1000) }), (chief, { ids }) =>
  clearProposals(chief, ids),
);
