import { setTimeout as sleep } from "node:timers/promises";
import { listQuestions } from "@/lib/queue";
import { type Chief, exclusively, recordEvent } from "@/lib/store";
import { channelName, channelsOf } from "./channels";
import { dueQuestions } from "./due";
import { messageFor } from "./message";
import { send } from "./send";
import { beginSending, deliveriesOf, endSending, saveState, stateOf, unsentOn } from "./state";
import { NTFY_MAX_BYTES } from "./transports/http";

/** Sends one channel the message that is due, if one is. Returns a sentence if that failed in a new way. */
export async function deliverDue(
  chief: Chief,
  key: string,
  { immediate, signal }: { immediate: boolean; signal: AbortSignal },
): Promise<string | null> {
  const look = () =>
    dueQuestions(unsentOn(chief, key), stateOf(chief, key), chief.config().notify, { now: chief.now(), immediate });
  // Outside the lock, so that a command in a hurry need not wait for it.
  for (let { waitMs } = look(); waitMs > 0; { waitMs } = look()) await sleep(waitMs, undefined, { signal });

  return exclusively(chief.home, `notify-${key}`, signal, async () => {
    // Whoever was sending has died, or it would still hold the lock.
    if (deliveriesOf(chief, key).some(({ state }) => state === "sending")) endSending(chief, key, "unknown");
    const channel = channelsOf(chief.config()).get(key);
    const due = new Set(look().due.map(({ id }) => id));
    const questions = due.size > 0 ? listQuestions(chief).filter(({ id }) => due.has(id)) : [];
    const [first, ...others] = questions;
    if (!channel || !first) return null;

    const ids = questions.map(({ id }) => id);
    const before = stateOf(chief, key);
    const startedAt = chief.now();
    const message = messageFor(chief, first, others, channel.type === "ntfy" ? NTFY_MAX_BYTES : undefined);
    const sent = await send(chief, channel, message, signal, () => beginSending(chief, key, ids));
    chief.write(() => {
      endSending(chief, key, sent.end);
      if (sent.end === "sent") {
        saveState(chief, { channel: key, sentAt: chief.now(), failure: null });
        recordEvent(chief, { actor: "dispatcher", type: "notified", data: { channel: channel.type, questions: ids } });
      } else if (sent.end === "failed" && !signal.aborted) {
        const tries = (before.failure?.tries ?? 0) + 1;
        saveState(chief, { ...before, failure: { tries, at: startedAt, problem: sent.problem } });
      }
    });
    const isNews = sent.end === "failed" && !signal.aborted && sent.problem !== before.failure?.problem;
    return isNews ? `A message did not reach ${channelName(channel)}, and will be tried again. ${sent.problem}` : null;
  });
}
