import { z } from "zod";
import { route } from "@/lib/http";
import { importMailbox, listSetAside, resolveSetAside } from "@/lib/intake";

export const POST = route(z.object({ file: z.string(), action: z.enum(["retry", "dismiss"]) }), (chief, input) => {
  resolveSetAside(chief, input.file, input.action);
  importMailbox(chief);
  return { reason: listSetAside(chief).find(({ file }) => file === input.file)?.reason ?? null };
});
