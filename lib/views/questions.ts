import { type DescribedQuestion, describeQuestions, releasedBy } from "@/lib/actions";
import { invertGraph } from "@/lib/orders";
import type { World } from "@/lib/queue";
import { journalOf, textOfPlanning } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { isGate } from "@/lib/types";
import { currentWorld } from "./version";

/** What a question's card shows beyond the question itself. */
export interface QuestionExtras {
  /** For a decision: the orders that wait on it, the options that hold them, and what releasing them sets off. */
  waiting: { orders: string[]; heldBy: string[]; setsOff: string } | null;
  /** At a gate: the latest design and plan, in sections that begin with "## ". */
  plan: string | null;
}

export type QuestionCardView = DescribedQuestion & QuestionExtras;

/** Those that have no answer yet, not even one that can still be undone. */
export function readQuestions(chief: Chief, world: World = currentWorld(chief)): QuestionCardView[] {
  const dependents = invertGraph(world.after);
  const asked = new Map(world.questions.map((question) => [question.id, question]));
  return describeQuestions(chief, world).flatMap((question) => {
    if (question.pending) return [];
    const orders = question.kind === "decision" ? question.orders.flatMap((id) => dependents.get(id) ?? []) : [];
    const heldBy = (asked.get(question.id)?.options ?? []).flatMap(({ key, effect }) =>
      effect.do === "decide" && effect.dependents === "hold" ? key : [],
    );
    const [run] = isGate(question.kind) ? question.runs : [];
    return {
      ...question,
      waiting: orders.length ? { orders, heldBy, setsOff: releasedBy(chief, world, question).text } : null,
      plan: (run !== undefined && textOfPlanning(journalOf(chief, run))) || null,
    };
  });
}
