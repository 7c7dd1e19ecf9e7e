import { and, eq, isNull } from "drizzle-orm";
import { type ChannelState, channelStates, deliveries, questions } from "@/db";
import type { Chief } from "@/lib/store";
import type { Unsent } from "./due";

export function stateOf(chief: Chief, channel: string): ChannelState {
  const state = chief.db.select().from(channelStates).where(eq(channelStates.channel, channel)).get();
  return state ?? { channel, sentAt: null, failure: null };
}

export function saveState(chief: Chief, state: ChannelState): void {
  chief.db.insert(channelStates).values(state).onConflictDoUpdate({ target: channelStates.channel, set: state }).run();
}

/** The open questions that the owner has not put off, with what this channel has done about each. */
export function deliveriesOf(chief: Chief, channel: string) {
  const { id, askedAt, breaksProduction, laterUntil } = questions;
  return chief.db
    .select({ id, askedAt, breaksProduction, laterUntil, state: deliveries.state })
    .from(questions)
    .leftJoin(deliveries, and(eq(deliveries.questionId, id), eq(deliveries.channel, channel)))
    .where(isNull(questions.closedAt))
    .all()
    .filter((question) => (question.laterUntil ?? 0) <= chief.now());
}

export function unsentOn(chief: Chief, channel: string): Unsent[] {
  return deliveriesOf(chief, channel).filter(({ state }) => state === null);
}

/** Recorded before the message leaves, so that a Chief that dies on the way never sends it again. */
export function beginSending(chief: Chief, channel: string, ids: number[]): void {
  chief.write(() => {
    for (const questionId of ids) chief.db.insert(deliveries).values({ questionId, channel, state: "sending" }).run();
  });
}

/** `failed` makes the questions unsent again. */
export function endSending(chief: Chief, channel: string, end: "sent" | "unknown" | "failed"): void {
  const sending = and(eq(deliveries.channel, channel), eq(deliveries.state, "sending"));
  if (end === "failed") chief.db.delete(deliveries).where(sending).run();
  else chief.db.update(deliveries).set({ state: end }).where(sending).run();
}
