export const STEP_KEYS = ["folder", "repos", "rehearse", "learn", "order"] as const;
export type StepKey = (typeof STEP_KEYS)[number];

export const STEPS: Record<StepKey, { name: string; title: string }> = {
  folder: { name: "Folder", title: "Where are your repos?" },
  repos: { name: "Repos", title: "How is each one checked?" },
  rehearse: { name: "Rehearse", title: "Find problems before the night." },
  learn: { name: "Autonomous", title: "What may run alone?" },
  order: { name: "First order", title: "Write your first order." },
};

export const stepLink = (step: StepKey, order?: string) =>
  `/settings/start?${new URLSearchParams(order ? { step, order } : { step })}`;
