import { createHash } from "node:crypto";
import type { Channel, Config } from "@/lib/config";

/** The configured channels by key. A key stands for where messages go, so a new password keeps the channel's past. */
export function channelsOf(config: Config): Map<string, Channel> {
  return new Map(
    config.notify.channels.map((channel) => {
      const destination = channel.type === "email" ? channel.to : channel.type === "desktop" ? "" : channel.url;
      return [`${channel.type}-${createHash("sha256").update(destination).digest("hex").slice(0, 12)}`, channel];
    }),
  );
}

/** A name that is safe to show: the path of a topic or a webhook is a secret. */
export function channelName(channel: Channel): string {
  switch (channel.type) {
    case "desktop":
      return "the desktop";
    case "email":
      return `e-mail to ${channel.to}`;
    case "ntfy":
      return `ntfy at ${new URL(channel.url).host}`;
    case "webhook":
      return `the webhook at ${new URL(channel.url).host}`;
  }
}
