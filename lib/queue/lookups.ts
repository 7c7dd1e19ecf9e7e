import type { OpenQuestion } from "@/lib/questions";
import { groupBy } from "@/lib/text";
import type { Queued, World } from "./world";

// These are asked once for each order or question, so a search of the whole list would grow with its square.

/** Finds the places in a list that have a key. Each list is indexed once, and must not change afterwards. */
function placesBy<Item>(keysOf: (item: Item) => (string | null)[]) {
  const indexes = new WeakMap<Item[], Map<string, number[]>>();
  return (list: Item[], key: string): number[] => {
    const index = indexes.getOrInsertComputed(list, () =>
      groupBy(list.keys(), (place) => (list[place] ? keysOf(list[place]) : [])),
    );
    return index.get(key) ?? [];
  };
}

const byId = placesBy<Queued>(({ id }) => [id]);
const byPrerequisite = placesBy<Queued>(({ terms }) => terms.after);

/** An order's index in the queue, or -1. */
export const placeInQueue = ({ queue }: World, id: string) => byId(queue, id)[0] ?? -1;

/** The open orders that come directly after any of these, best first. */
export function dependentsOf({ queue }: World, ids: string[]): Queued[] {
  const places = new Set(ids.flatMap((id) => byPrerequisite(queue, id)));
  return [...places].sort((a, b) => a - b).flatMap((place) => queue[place] ?? []);
}

function questionBy(keyOf: (question: OpenQuestion) => string | null) {
  const placesOf = placesBy<OpenQuestion>((question) => [keyOf(question)]);
  return ({ questions }: World, key: string): OpenQuestion | undefined => questions[placesOf(questions, key)[0] ?? -1];
}

export const questionWithCause = questionBy(({ cause }) => cause);
export const questionThatStops = questionBy(({ stopsAgent }) => stopsAgent);
export const productionQuestionOf = questionBy(({ breaksProduction, project }) => (breaksProduction ? project : null));
