import type { Channel } from "@/lib/config";
import type { Chief } from "@/lib/store";
import { channelName } from "./channels";
import { testMessage } from "./message";
import { send } from "./send";
import { desktopAdvice } from "./transports/desktop";

export interface TestResult {
  channel: string;
  /** Null if the other side took the message. */
  problem: string | null;
  /** What to do if it was taken and does not show. */
  advice?: string;
}

/** Sends a test message now, whatever the hour. It does not count towards the gap. */
export async function sendTest(chief: Chief, channel: Channel, platform = process.platform): Promise<TestResult> {
  const sent = await send(chief, channel, testMessage(chief), new AbortController().signal);
  if (sent.end === "failed") return { channel: channelName(channel), problem: sent.problem };
  const advice = channel.type === "desktop" ? desktopAdvice(platform) : undefined;
  return { channel: channelName(channel), problem: null, advice };
}
