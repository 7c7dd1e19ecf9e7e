import type { Run } from "@/db";
import { DROP, recommended, revise } from "@/lib/questions";
import { listOf, shortSha } from "@/lib/text";
import type { Option, QuestionDraft, Stage } from "@/lib/types";

export function approve(run: Run, label: string, ...stages: Stage[]): Option {
  return { key: "approve", label, effect: { do: "pass", stages, head: run.head } };
}

const ABORT: Option = { ...DROP, key: "abort", label: "Abort", detail: "Drops the order. Its branch is kept." };

export function planGateQuestion(run: Run, plan: string, changes: string): QuestionDraft {
  return {
    kind: "plan-approval",
    cause: `plan-gate:${run.id}`,
    project: run.project,
    question: `Build ${run.orderId} by this plan?`,
    context: `No code has changed yet. ${changes}`,
    detail: plan,
    recommendation: "Approve it if the assumptions are right: both agents rate it safe.",
    options: [recommended(approve(run, "Approve the plan", "plan-gate")), revise("Ask for changes", "plan"), ABORT],
    words: { do: "revise", to: "plan" },
  };
}

export function finalGateQuestion(
  run: Run,
  facts: { files: string[]; touched: string[]; stray: string[] },
): QuestionDraft {
  const { files, touched, stray } = facts;
  const land = approve(run, `Land ${shortSha(run.head?.commit ?? "")}`, "final-gate");
  const notes = [
    touched.length > 0 &&
      `It changes ${listOf(touched)}, which ${touched.length > 1 ? "decide" : "decides"} what passes or ships.`,
    stray.length > 0 && `Outside the plan: ${listOf(stray)}.`,
    `Main is untouched; the work is on ${run.branch}.`,
  ];
  return {
    kind: "final-approval",
    cause: `final-gate:${run.id}`,
    project: run.project,
    question: touched.length ? `${run.orderId} changes ${listOf(touched, 2)}. Land it?` : `Land ${run.orderId}?`,
    context: notes.filter(Boolean).join(" "),
    detail: files.join("\n"),
    recommendation: touched.length
      ? `Read the change to ${listOf(touched, 2)} before you approve.`
      : "Land it if the diff is what you meant.",
    options: [touched.length ? land : recommended(land), revise("Ask for changes"), ABORT],
    words: { do: "revise", to: "build" },
  };
}
