import { recommended } from "@/lib/questions";
import { listOf, shortSha } from "@/lib/text";
import type { ProbeResult, QuestionDraft } from "@/lib/types";
import { describeRejection } from "../host";

export const failedPushCause = (project: string, commit: string) => `failed-push:${project}:${commit}`;

export function failedPushQuestion(
  project: string,
  commit: string,
  orders: string[],
  build: ProbeResult,
): QuestionDraft {
  const log = build.host?.link ? ` The host's log is at <${build.host.link}>.` : "";
  return {
    kind: "acceptance-failed",
    cause: failedPushCause(project, commit),
    project,
    question: `The host's build of ${project} failed for ${shortSha(commit)}, so ${listOf(orders, 3)} did not go live with it.`,
    context: `${describeRejection(commit, [build])}${log} That commit was pushed or merged outside a release, and no order waits for this.`,
    recommendation: "Look at your host, and commit a fix. This question closes once that work is live.",
    options: [recommended({ key: "ok", label: "Noted", effect: { do: "dismiss" } })],
  };
}
