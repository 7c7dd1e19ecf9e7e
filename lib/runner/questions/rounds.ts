import { blockingFindings, recommended, retryOption, reviseOption } from "@/lib/questions";
import type { Fail, QuestionOption } from "@/lib/types";

const countsOf = (fails: Fail[]) => fails.map((fail) => blockingFindings(fail.findings).length);

/** "23 → 14 → 12" */
export const describeRounds = (fails: Fail[]) => countsOf(fails).join(" → ");

export function isConverging(fails: Fail[]): boolean {
  const [before = 0, last = before] = countsOf(fails).slice(-2);
  return last < before;
}

/** More rounds are recommended only while they help. */
export function roundOptions(fails: Fail[], label: string, to: string): QuestionOption[] {
  const [more, redirect] = [retryOption("More rounds"), reviseOption(label, to)];
  return isConverging(fails) ? [recommended(more), redirect] : [more, recommended(redirect)];
}
