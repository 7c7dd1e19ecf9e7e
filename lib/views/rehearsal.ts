import type { Chief } from "@/lib/chief";
import { openRequests } from "@/lib/dispatch/requests";
import { readFact } from "@/lib/store/facts";

export type RehearsalView = ReturnType<ReturnType<typeof readRehearsals>>;

/** For each project, its last rehearsal and whether another has been asked for. */
export function readRehearsals(chief: Chief) {
  const results = new Map(Object.entries(readFact(chief, "rehearsals") ?? {}));
  const asked = openRequests(chief).filter(({ kind }) => kind === "rehearse");
  return (name: string) => ({
    last: results.get(name) ?? null,
    underWay: asked.some(({ project }) => project === null || project === name),
  });
}
