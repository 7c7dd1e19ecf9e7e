import type { ProjectContext } from "@/lib/jobs";
import { recommended } from "@/lib/questions";
import { countOf } from "@/lib/text";
import type { QuestionDraft } from "@/lib/types";
import { DEFER, lookAgain } from "./options";

/** `latest` are the last of `count` commits, each as a line. */
export function unconfirmedQuestion({ project, main }: ProjectContext, count: number, latest: string[]): QuestionDraft {
  const it = count > 1 ? "them" : "it";
  return {
    kind: "deploy-unknown",
    cause: `unconfirmed:${project}`,
    project,
    question: `${main} of ${project} has ${countOf(count, "commit")} that you were not shown. Ship ${it} too?`,
    context: `A release ships all of ${main}, which is now more than you were shown. Nothing was deployed. Orders that land meanwhile wait for your answer too.`,
    detail: latest.join("\n"),
    recommendation: `Leave the release until all of ${main} is ready. The next order to land would then ship ${it}: to keep ${it} back, take ${it} off ${main} or hold the project's approved orders.`,
    options: [recommended(DEFER), { ...lookAgain(`Ship ${it} too`), key: "approve" }],
  };
}
