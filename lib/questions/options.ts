import type { Run } from "@/db";
import type { ReviewFinding } from "@/lib/agents";
import type { Denial } from "@/lib/process";
import type { QuestionOption, Ruling } from "@/lib/types";

export const retryOption = (label: string, from?: string): QuestionOption => ({
  key: "retry",
  label,
  effect: { do: "retry", from },
});

export const recommended = (option: QuestionOption): QuestionOption => ({ ...option, recommended: true });

export const reviseOption = (label: string, to: string): QuestionOption => ({
  key: "revise",
  label,
  needsText: true,
  effect: { do: "revise", to },
});

/** Lets these stages count as passed, for the commit that the run has now. */
export function approveOption(run: Run, label: string, ...stages: string[]): QuestionOption {
  return { key: "approve", label, effect: { do: "pass", stages, head: run.head } };
}

export const HOLD: QuestionOption = {
  key: "hold",
  label: "Hold for now",
  detail: "The work is kept.",
  effect: { do: "hold" },
};

export const DROP: QuestionOption = {
  key: "drop",
  label: "Drop the order",
  detail: "Its branch is kept.",
  effect: { do: "drop" },
};

export const ABORT: QuestionOption = {
  ...DROP,
  key: "abort",
  label: "Abort",
  detail: "Drops the order. Its branch is kept.",
};

export const REDO: QuestionOption = {
  key: "redo",
  label: "Build it again on the current main",
  detail: "The old branch is kept.",
  effect: { do: "redo" },
};

export const IN_MAIN: QuestionOption = {
  key: "in-main",
  label: "It is in main",
  detail: "Recorded as your word, and what comes after it may start. You can take it back on the run's page.",
  effect: { do: "in-main" },
};

const GRANTS: Record<Denial["setting"], string> = { network: "reach", allowRead: "read", allowWrite: "write" };

const whatItAllows = ({ setting, value, socket }: Denial) =>
  `${socket ? "connect to the socket" : GRANTS[setting]} ${value}`;

export function describeDenial(denial: Denial): string {
  return `The sandbox did not let it ${whatItAllows(denial)}.`;
}

/** To add to a question's context. Empty if nothing was denied. */
export function firstDenial([denial]: Denial[] = []): string {
  return denial ? ` ${describeDenial(denial)}` : "";
}

const MAX_GRANTS = 3;

/** Offers each thing that the sandbox denied. None is ever the recommendation: the work chose what to ask for. */
export function grantOptions(denials: Denial[] = [], next: Ruling = { do: "retry" }): QuestionOption[] {
  const folders = denials.flatMap(({ setting, folder }): Denial[] => (folder ? [{ setting, value: folder }] : []));
  const distinct = new Map(
    [...denials.slice(0, MAX_GRANTS), ...folders.slice(0, 1)].map((denial) => [describeDenial(denial), denial]),
  );
  return [...distinct.values()].map((denial, index) => ({
    key: index === 0 ? "grant" : `grant-${index + 1}`,
    label: `Let this project's sandbox ${whatItAllows(denial)}`,
    detail: `Adds it to \`${denial.setting}\` in the config.${denial.socket ? " Agents can then do all that the program behind it can." : ""}`,
    effect: { do: "grant", denial, next },
  }));
}

export function listFindings(findings: ReviewFinding[]): string {
  const locationOf = ({ file, line }: ReviewFinding) => (file ? ` ${file}${line ? `:${line}` : ""}` : "");
  const tagsOf = ({ severity, layer }: ReviewFinding) => (layer ? `${severity}, ${layer}` : severity);
  return findings.map((finding) => `- [${tagsOf(finding)}]${locationOf(finding)} ${finding.text}`).join("\n");
}

export function blockingFindings(findings: ReviewFinding[] = []): ReviewFinding[] {
  return findings.filter((finding) => finding.severity !== "low");
}
