/** Runs each script in tests/. */
export const CHECK = 'for test in tests/*.sh; do sh "$test" || exit 1; done';

export const designedShop = (w, settings = {}) =>
  w.project("shop", { check: CHECK, ...settings }, { "tests/old.sh": "true\n" });

export const roles = (w) => w.calls().map((call) => call.role);

/** The published run: five audits that object, and then two reviewers who converge. */
export const PUBLISHED = {
  designer: ({ round }) => ({
    status: "done",
    requirements: ["1. a.txt exists.", `It is the draft of round ${round}.`],
    design: `One file.\n\nRejected: ${round + 1} files.`,
    costUsd: 2.5,
  }),
  planner: ({ plan }) => ({ status: "done", plan, rating: "safe", costUsd: 2.5 }),
  "design-critic": ({ round }) => ({
    verdict: "object",
    costUsd: 2.5,
    findings: Array.from({ length: [23, 14, 12, 13, 9][round - 1] }, (_, n) => ({
      severity: "medium",
      layer: n ? "plan" : "design",
      text: `Gap ${round}.${n + 1}`,
    })),
  }),
  ...Object.fromEntries(
    ["reviewer", "security-reviewer"].map((name) => [
      name,
      ({ round, role }) => {
        const count = (role === "reviewer" ? [5, 2, 0] : [3, 1, 0])[round - 1];
        const findings = Array.from({ length: count }, (_, n) => ({ severity: "high", text: `${role} ${round}.${n}` }));
        return { verdict: count ? "object" : "pass", findings, costUsd: 2.5 };
      },
    ]),
  ),
};
