import { invertGraph } from "@/lib/orders";
import { listQuestions, type QuestionView, type World } from "@/lib/queue";
import { endingsOf, plan, planText } from "@/lib/runner";
import { journalOf } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { currentWorld } from "./version";

/** What a question's card shows beyond the question itself. */
export interface QuestionExtras {
  /** For a decision: the orders that wait on it, and the options that hold them. */
  waiting: { orders: string[]; heldBy: string[] } | null;
  /** At a gate: the latest plan, in sections that begin with "## ". */
  plan: string | null;
}

export type QuestionCardView = QuestionView & QuestionExtras;

export function readQuestions(chief: Chief, world: World = currentWorld(chief)): QuestionCardView[] {
  const dependents = invertGraph(world.after);
  const asked = new Map(world.questions.map((question) => [question.id, question]));
  return listQuestions(chief, world).map((question) => {
    const orders = question.kind === "decision" ? question.orders.flatMap((id) => dependents.get(id) ?? []) : [];
    const heldBy = (asked.get(question.id)?.options ?? []).flatMap(({ key, effect }) =>
      effect.do === "decide" && effect.dependents === "hold" ? key : [],
    );
    const [run] = question.kind === "plan-approval" || question.kind === "final-approval" ? question.runs : [];
    return {
      ...question,
      waiting: orders.length ? { orders, heldBy } : null,
      plan: run === undefined ? null : latestPlan(chief, run),
    };
  });
}

function latestPlan(chief: Chief, run: number): string | null {
  const latest = endingsOf(journalOf(chief, run), plan, "pass").at(-1)?.plan;
  return latest ? planText(latest) : null;
}
