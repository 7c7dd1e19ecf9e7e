import { z } from "zod";
import { duration, httpUrl, spanOr } from "./values";

const channel = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("desktop") }),
  z.strictObject({ type: z.literal("webhook"), url: httpUrl }),
]);

export const notifySchema = z.strictObject({
  gap: duration.prefault("30m"),
  quiet: spanOr("never").prefault("22:00-07:00"),
  channels: z.array(channel).default([{ type: "desktop" }]),
});
