import { Socket } from "node:net";
import { createTransport } from "nodemailer";
import { type ChannelOf, connectionTo } from "@/lib/config";
import type { Message, SendOptions } from "../message";

export async function sendEmail(channel: ChannelOf<"email">, message: Message, sending: SendOptions): Promise<void> {
  const { host, port, tls } = connectionTo(channel, { implicit: 465, plain: 587 });
  // nodemailer takes no signal, so it is handed a socket that can be ended from here.
  const socket = new Socket().on("error", () => {});
  const transport = createTransport({
    host,
    port,
    socket,
    secure: tls === "implicit",
    requireTLS: tls === "starttls",
    ignoreTLS: tls === "none",
    auth: channel.user ? { user: channel.user, pass: sending.secret } : undefined,
  });
  const aborted = new Promise<never>((_, reject) => {
    sending.signal.addEventListener("abort", () => reject(sending.signal.reason), { once: true });
  });
  const sent = transport.sendMail({
    from: { name: "Chief", address: channel.from ?? (channel.user?.includes("@") ? channel.user : channel.to) },
    to: { name: "", address: channel.to },
    subject: message.title,
    text: `${message.text}\n`,
    priority: message.urgent ? "high" : "normal",
    // No out-of-office reply answers it.
    headers: { "Auto-Submitted": "auto-generated" },
  });
  await Promise.race([sent, aborted]).finally(() => socket.destroy());
}
