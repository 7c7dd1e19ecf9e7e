import { z } from "zod";
import { route } from "@/lib/http/route";
import { clearProposals } from "@/lib/intake/inbox";

export const POST = route(z.object({ ids: z.array(z.string()).max(1000) }), (chief, { ids }) =>
  clearProposals(chief, ids),
);
