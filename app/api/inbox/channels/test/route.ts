import { z } from "zod";
import { ChiefError } from "@/lib/errors";
import { route } from "@/lib/http";
import { sendTest } from "@/lib/notify";

export const POST = route(z.object({ index: z.int() }), (chief, { index }) => {
  const channel = chief.config().notify.channels[index];
  if (!channel) throw new ChiefError("stale", "That channel is no longer in the config.");
  return sendTest(chief, channel);
});
