import { openQuestions } from "@/lib/questions";
import { type Chief, dispatcherPresence, openRequests, readFact } from "@/lib/store";
import { formatTime } from "@/lib/text";

export type RehearsalView = ReturnType<ReturnType<typeof readRehearsals>>;

/** For each project, its last rehearsal and whether another has been asked for. */
export function readRehearsals(chief: Chief) {
  const results = new Map(Object.entries(readFact(chief, "rehearsals") ?? {}));
  const asked = openRequests(chief).filter(({ kind }) => kind === "rehearse");
  const open = openQuestions(chief);
  const dispatcherDown = dispatcherPresence(chief) === "down";
  return (name: string) => {
    const last = results.get(name);
    const parts = (last?.parts ?? []).map((part) => {
      const question = open.find(({ id }) => id === part.asked);
      return { ...part, asked: question?.id, closed: part.asked !== undefined && !question };
    });
    return {
      last: last ? { ...last, parts, time: formatTime(last.at, chief.now()) } : null,
      underWay: asked.some(({ project }) => project === name),
      dispatcherDown,
    };
  };
}
