import type { ChannelOf } from "@/lib/config";
import { errorCode } from "@/lib/errors";
import { loginAsHeader } from "@/lib/text";
import type { Message, SendOptions } from "../message";

export function sendWebhook(channel: ChannelOf<"webhook">, message: Message, sending: SendOptions): Promise<void> {
  return post(new URL(channel.url), message.json, sending);
}

/** ntfy turns a text of 4,096 bytes into an attachment, or refuses it. */
export const NTFY_MAX_BYTES = 4000;

/** As JSON to the server's root: in ntfy's other form the title is a header, where text does not stay text. */
export function sendNtfy(channel: ChannelOf<"ntfy">, message: Message, sending: SendOptions): Promise<void> {
  const url = new URL(channel.url);
  const [, root = "/", topic] = /^(.*\/)([^/]+)\/?$/.exec(url.pathname) ?? [];
  url.pathname = root;
  const body = {
    topic,
    title: message.title,
    message: message.text,
    click: message.url,
    actions: message.actions.map((action) => ({ action: "view", ...action })),
    ...(message.urgent && { priority: 5, tags: ["rotating_light"] }),
  };
  return post(url, body, sending);
}

const HINTS: Record<number, string> = {
  401: " Check the token.",
  403: " Check the token and its rights.",
  404: " Check the address.",
};

async function post(address: URL, body: unknown, { secret, signal }: SendOptions): Promise<void> {
  const { url, headers } = loginAsHeader(address);
  headers["content-type"] = "application/json";
  if (secret) headers.authorization = `Bearer ${secret}`;

  // A redirect that is followed turns the POST into a GET, whose 200 would pass for a delivery.
  const request = { method: "POST", headers, body: JSON.stringify(body), redirect: "manual", signal } as const;
  const response = await fetch(url, request).catch((error) => {
    throw new Error(`It could not be reached (${errorCode(error) ?? "no connection"}).`);
  });
  await response.body?.cancel().catch(() => {});
  if (!response.ok) throw new Error(`It answered HTTP ${response.status}.${HINTS[response.status] ?? ""}`);
}
