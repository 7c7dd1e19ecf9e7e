import type { ProjectScan, QuestionDraft, QuestionOption } from "@/lib/types";

export const noCheckCause = (project: string) => `no-check:${project}`;

/** `suggested` holds a setup command only if the project has none. */
export function noCheckQuestion(project: string, suggested?: ProjectScan["suggested"]): QuestionDraft {
  const { check, setup } = suggested ?? {};
  const use: QuestionOption[] = check
    ? [
        {
          key: "approve",
          label: `Use \`${check}\``,
          detail: setup ? `And \`${setup}\` to set up each worktree.` : undefined,
          recommended: true,
          effect: { do: "set-check", command: check, setup: setup ?? undefined },
        },
      ]
    : [];
  return {
    kind: "setup",
    cause: noCheckCause(project),
    project,
    question: `Which command shows that ${project} works?`,
    context:
      "Only a commit that passes it can land, so nothing is built until there is one. Your answer goes into the config.",
    recommendation: check ? `Use \`${check}\`.` : "Name the command that runs its tests, such as `make test`.",
    options: [
      ...use,
      { key: "command", label: "Use the command that I enter", needsText: true, effect: { do: "set-check" } },
      { key: "none", label: "It has no check; rely on the review", effect: { do: "set-check", command: "none" } },
      { key: "retry", label: "I have set it in the config", effect: { do: "retry" } },
    ],
    words: { do: "set-check" },
  };
}
