/** The roles that `roles` can name an agent for, each with the setting that it otherwise follows. */
export const ROLE_FALLBACKS = {
  builder: "builder",
  reviewer: "reviewer",
  "release-reviewer": "reviewer",
  advisor: "reviewer",
  designer: "builder",
  planner: "builder",
  tester: "builder",
  reporter: "builder",
  refiner: "builder",
  "design-critic": "reviewer",
  "plan-reviewer": "reviewer",
  "test-reviewer": "reviewer",
  "security-reviewer": "reviewer",
} as const;

export type Role = keyof typeof ROLE_FALLBACKS;

export const ROLES = Object.keys(ROLE_FALLBACKS) as Role[];
