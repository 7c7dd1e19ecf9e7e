import { z } from "zod";
import { route } from "@/lib/http/route";
import { listSetAside, settleSetAside } from "@/lib/intake/set-aside";
import { takeInMailbox } from "@/lib/intake/take-in";

export const POST = route(z.object({ file: z.string(), action: z.enum(["retry", "dismiss"]) }), (chief, input) => {
  settleSetAside(chief, input.file, input.action);
  takeInMailbox(chief);
  return { reason: listSetAside(chief).find(({ file }) => file === input.file)?.reason ?? null };
});
