import type { Run } from "@/db";
import { recommended } from "@/lib/questions";
import { listOf, shortSha } from "@/lib/text";
import type { ProbeResult, QuestionDraft } from "@/lib/types";
import { describeRejection } from "../host";

export const failedPushCause = (project: string, commit: string) => `failed-push:${project}:${commit}`;

const named = (runs: Run[]) => listOf([...new Set(runs.map(({ orderId }) => orderId))], 3);

export function failedPushQuestion(
  project: string,
  { commit, brings, removes }: { commit: string; brings: Run[]; removes: Run[] },
  build: ProbeResult,
): QuestionDraft {
  const log = build.host?.link ? ` The host's log is at <${build.host.link}>.` : "";
  const results = [
    brings.length > 0 && `${named(brings)} did not go live`,
    removes.length > 0 && `production still has ${named(removes)}`,
  ].filter(Boolean);
  return {
    kind: "acceptance-failed",
    cause: failedPushCause(project, commit),
    project,
    question: `The host's build of ${project} failed for ${shortSha(commit)}, so ${results.join(", and ")}.`,
    context: `${describeRejection(commit, [build])}${log} That commit was pushed or merged outside a release.`,
    recommendation: "Look at your host, and commit a fix.",
    options: [recommended({ key: "ok", label: "Noted", effect: { do: "dismiss" } })],
  };
}
