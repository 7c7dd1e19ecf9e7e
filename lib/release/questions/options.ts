import type { QuestionOption } from "@/lib/types";

export const LOOK_AGAIN = { do: "retry", from: "look" } as const;

export const lookAgain = (label: string): QuestionOption => ({ key: "retry", label, effect: LOOK_AGAIN });

export const DEFER: QuestionOption = {
  key: "defer",
  label: "Leave it merged, not live",
  detail: "The project's other orders go on, and its next release ships this too.",
  effect: { do: "defer" },
};

export function allowOption(label: string, detail: string, keys: string[]): QuestionOption {
  return { key: "approve", label, detail, effect: { do: "allow", keys } };
}

/** For a cause that the next release would meet too. */
export const WAIT: QuestionOption = {
  ...DEFER,
  detail: "The waiting orders stay on main. If nothing has changed by the next release, that asks again.",
};
