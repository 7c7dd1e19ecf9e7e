import { z } from "zod";
import { route } from "@/lib/http";
import { listSetAside, settleSetAside, takeInMailbox } from "@/lib/intake";

export const POST = route(z.object({ file: z.string(), action: z.enum(["retry", "dismiss"]) }), (chief, input) => {
  settleSetAside(chief, input.file, input.action);
  takeInMailbox(chief);
  return { reason: listSetAside(chief).find(({ file }) => file === input.file)?.reason ?? null };
});
