import type { Config } from "@/lib/config";
import type { Chief } from "@/lib/store";
import { countOf, formatTime } from "@/lib/text";
import { channelName, channelsOf } from "./channels";
import { deliveriesOf, stateOf } from "./state";

/** A sentence for each channel that has not told the owner of a question that is still open. */
export function undelivered(chief: Chief, config: Config): string[] {
  return [...channelsOf(config)].flatMap(([key, channel]) => {
    const { failure } = stateOf(chief, key);
    const questions = deliveriesOf(chief, key);
    const name = channelName(channel);
    const unsent = questions.filter(({ state, askedAt }) => failure && state === null && askedAt <= failure.at).length;
    const unknown = questions.filter(({ state }) => state === "unknown").length;
    return [
      failure &&
        unsent > 0 &&
        `A message about ${countOf(unsent, "question")} has not reached ${name}. ${failure.problem} Chief last tried at ${formatTime(failure.at, chief.now())}, and keeps trying.`,
      unknown > 0 &&
        `Chief was stopped while sending a message about ${countOf(unknown, "question")}, so it may not have reached ${name}. It is not sent again.`,
    ].flatMap((sentence) => sentence || []);
  });
}
