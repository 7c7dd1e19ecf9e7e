import * as z from "zod";
import { checkServer, serverKeys, tokenKeys } from "./login";
import { duration, httpUrl, spanOr, text } from "./values";

const address = text.regex(/^[^\s@<>,;]+@[^\s@<>,;]+$/, "expected one e-mail address, such as me@example.com");

const topicUrl = httpUrl.refine(
  (url) => !URL.canParse(url) || /\/[\w-]{1,64}\/?$/.test(new URL(url).pathname),
  "expected an address that ends in the topic, such as https://ntfy.sh/my-topic",
);

const channel = z.discriminatedUnion(
  "type",
  [
    z.strictObject({ type: z.literal("desktop") }),
    z.strictObject({ type: z.literal("webhook"), url: httpUrl, ...tokenKeys }),
    z.strictObject({ type: z.literal("ntfy"), url: topicUrl, ...tokenKeys }),
    z
      .strictObject({ type: z.literal("email"), to: address, from: address.optional(), ...serverKeys })
      .superRefine(checkServer),
  ],
  "expected a channel whose type is ntfy, email, webhook or desktop",
);

export const notifySchema = z.strictObject({
  gap: duration.prefault("30m"),
  quiet: spanOr("never").prefault("22:00-07:00"),
  channels: z.array(channel, "expected a list of channels, or [] for none").default([{ type: "desktop" }]),
});

export type Channel = z.infer<typeof channel>;
export type ChannelOf<Type extends Channel["type"]> = Extract<Channel, { type: Type }>;
