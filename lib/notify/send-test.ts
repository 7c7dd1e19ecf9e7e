import type { Chief } from "@/lib/chief";
import type { Channel } from "@/lib/config/notify";
import { channelName } from "./channels";
import { testMessage } from "./message";
import { send } from "./send";

export interface TestResult {
  channel: string;
  /** Null if the other side took the message. */
  problem: string | null;
}

/** Sends a test message now, whatever the hour. It does not count towards the gap. */
export async function sendTest(chief: Chief, channel: Channel): Promise<TestResult> {
  const sent = await send(chief, channel, testMessage(chief), new AbortController().signal);
  return { channel: channelName(channel), problem: sent.end === "failed" ? sent.problem : null };
}
