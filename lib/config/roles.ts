/** The roles that `roles` can name an agent for, each with the setting that it otherwise follows. */
export const FOLLOWS = {
  builder: "builder",
  reviewer: "reviewer",
  "release-reviewer": "reviewer",
  advisor: "reviewer",
  planner: "builder",
  "plan-reviewer": "reviewer",
  "test-reviewer": "reviewer",
  "security-reviewer": "reviewer",
} as const;

export type Role = keyof typeof FOLLOWS;

export const ROLES = Object.keys(FOLLOWS) as Role[];
