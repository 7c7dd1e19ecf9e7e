import { countOf } from "@/lib/text";
import type { Delivery } from "@/lib/types";

const NUMBERS = ["", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"];

export function needsSentence(questions: number, alarms: number): string {
  if (questions === 0) return alarms ? "Chief itself needs you." : "Nothing needs you.";
  return `${NUMBERS[questions] ?? questions} ${questions === 1 ? "thing needs" : "things need"} you.`;
}

interface Night {
  outcomes: Record<Delivery, number>;
  /** Whether any run did any work. */
  worked: boolean;
  missed: boolean;
  period: "last night" | "tonight" | "since last night";
}

/** What the night came to. It claims for all of the orders only what is true of each. */
export function nightSentence({ outcomes, worked, missed, period }: Night): string {
  const { verified, deployed } = outcomes;
  const merged = outcomes.merged + outcomes["ships-later"] + outcomes["not-live"];
  const done = verified + deployed + merged;
  if (done === 0) {
    if (missed) return "Chief missed the night.";
    if (period === "tonight") return `Nothing ${worked ? "is done" : "has run"} yet tonight.`;
    return `Nothing ${worked ? "got done" : "ran"} ${period}.`;
  }
  const orders = countOf(done, "order");
  const was = done === 1 ? "was" : "were";
  if (verified === done) return `${orders} went live ${period}, verified.`;
  if (deployed === done) return `${orders} ${was} deployed ${period}, unverified.`;
  if (merged === done) return `${orders} ${was} merged ${period}.`;
  return `${orders} got done ${period}, ${verified ? `${verified} verified live` : `${deployed} deployed unverified`}.`;
}
