import type { RedMain } from "@/lib/store";
import { shortSha } from "@/lib/text";
import type { QuestionDraft, QuestionOption } from "@/lib/types";
import { firstDenial, grantOptions, HOLD, recommended, retryOption } from "./options";

const CHECK_AGAIN = { do: "retry", from: "check" } as const;

const MEND: QuestionOption = {
  key: "mend",
  label: "Have an agent fix it",
  detail: "Adds an order with this output, and starts it. You see its change before it lands.",
  effect: { do: "mend-main" },
};

export const redMainCause = (project: string) => `main-fails:${project}`;

/** The check neither passes nor fails on main: it hangs, or its program is missing. */
export const mainCrashCause = (project: string) => `main-crashes:${project}`;

export function redMainQuestion(
  project: string,
  { commit, output, denials }: Pick<RedMain, "commit" | "output" | "denials">,
): QuestionDraft {
  const again = retryOption("It is fixed; check again", "check");
  const denied = denials.length > 0;
  return {
    kind: "check-failed",
    cause: redMainCause(project),
    project,
    question: `The check of ${project} fails on untouched main (${shortSha(commit)}). ${denied ? "The sandbox denied it something. Allow that?" : "Fix main, then check again."}`,
    context: `Nothing more is built there, and the work so far is kept. It continues by itself once main passes. If one of your orders is meant to fix it, choose “Start now” on that one in the queue.${firstDenial(denials)}`,
    detail: output,
    recommendation: denied
      ? "Allow it if the check needs it and it holds no secret. Otherwise fix main or the check command."
      : "Fix main or the check command, then check again.",
    options: [...grantOptions(denials, CHECK_AGAIN), denied ? again : recommended(again), MEND, HOLD],
  };
}
