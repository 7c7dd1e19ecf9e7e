import { isAnswered, listQuestions, type World } from "@/lib/queue";
import type { Chief } from "@/lib/store";
import { consequencesOfEffects } from "./option-consequences";

export type DescribedQuestion = ReturnType<typeof describeQuestions>[number];

/** The open questions, or one of them, with what each option sets off. */
export function describeQuestions(chief: Chief, world: World, only?: number) {
  const asked = new Map(world.questions.map((question) => [question.id, question]));
  return listQuestions(chief, world).flatMap((view) => {
    const question = asked.get(view.id);
    if (!question || (only !== undefined && only !== view.id)) return [];
    const consequences = consequencesOfEffects(chief, world, question);
    const options = question.options.map(({ effect, ...option }) => {
      const { impacts, text, releases } = consequences(effect);
      return { ...option, impacts, releases, setsOff: world.configProblem && impacts.length ? UNKNOWN : text };
    });
    /** `pending`: it has an answer that can still be undone. */
    return { ...view, options, pending: isAnswered(view, world) };
  });
}

const UNKNOWN = "What this sets off is unknown until the config is fixed.";
