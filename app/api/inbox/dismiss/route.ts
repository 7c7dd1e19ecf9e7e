import { z } from "zod";
import { route } from "@/lib/http";
import { dismissNotes } from "@/lib/intake";

export const POST = route(z.object({ ids: z.array(z.int()).max(1000), dismissed: z.boolean() }), (chief, input) =>
  dismissNotes(chief, input.ids, input.dismissed),
);
