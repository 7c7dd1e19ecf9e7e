import type { ChannelState } from "@/db";
import { type Config, inSpan } from "@/lib/config";
import { MINUTE, SECOND } from "@/lib/text";

export interface Unsent {
  id: number;
  askedAt: number;
  breaksProduction: boolean;
}

/** A burst has ended once no question has come for this long, and is sent after `GATHER_AT_MOST` in any case. */
const GATHER = 5 * SECOND;
const GATHER_AT_MOST = MINUTE;

const FIRST_RETRY = 10 * SECOND;

export interface DueOptions {
  now: number;
  /** A command that is about to return neither gathers a burst nor backs off. */
  immediate: boolean;
}

/** Which of a channel's unsent questions its next message stands for, and how long to gather before sending it. */
export function dueQuestions(
  unsent: Unsent[],
  { sentAt, failure }: Omit<ChannelState, "channel">,
  { gap, quiet }: Config["notify"],
  { now, immediate }: DueOptions,
): { due: Unsent[]; waitMs: number } {
  const urgent = unsent.filter(({ breaksProduction }) => breaksProduction);
  // A time in the future means that the clock was set back, which must not silence the channel.
  const within = (since: number, span: number) => since <= now && now < since + span;
  const muted = (quiet !== "never" && inSpan(quiet, now)) || (sentAt !== null && within(sentAt, gap));
  const due = muted ? urgent : unsent;
  if (immediate || due.length === 0) return { due, waitMs: 0 };

  if (failure && !urgent.some(({ askedAt }) => askedAt > failure.at)) {
    const backOff = Math.min(FIRST_RETRY * 2 ** (failure.tries - 1), urgent.length > 0 ? MINUTE : 15 * MINUTE);
    if (within(failure.at, backOff)) return { due: [], waitMs: 0 };
  }
  const gathering =
    urgent.length === 0 &&
    due.some(({ askedAt }) => within(askedAt, GATHER)) &&
    due.every(({ askedAt }) => within(askedAt, GATHER_AT_MOST));
  return { due, waitMs: gathering ? SECOND : 0 };
}
