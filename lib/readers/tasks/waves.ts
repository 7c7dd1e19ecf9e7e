import * as z from "zod";

const ids = z.array(z.union([z.string(), z.number()]).transform(String));
const graph = z.object({ waves: z.array(z.union([ids, z.object({ tasks: ids }).transform(({ tasks }) => tasks)])) });
const MAX_TASKS = 200;

/**
 * What each task of a Kiro file waits for, by the waves of its "Task Dependency Graph". The steps of two tasks
 * can alternate, so a task waits only for those that end before it begins.
 */
export function needsByWave(text: string): Map<string, string[]> {
  const spans = new Map<string, { first: number; last: number }>();
  for (const [at, wave] of wavesIn(text).entries()) {
    for (const task of wave.map((id) => id.replace(/\..*/, "")))
      spans.set(task, { first: spans.get(task)?.first ?? at, last: at });
  }
  const all = spans.size > MAX_TASKS ? [] : [...spans];
  return new Map(
    all.map(([task, { first }]) => {
      const before = all.filter(([, { last }]) => last < first);
      const latestStart = Math.max(...before.map(([, span]) => span.first));
      return [task, before.filter(([, { last }]) => last >= latestStart).map(([id]) => id)];
    }),
  );
}

function wavesIn(text: string): string[][] {
  const [, json = ""] = /```json\s{1,9}(\{\s{0,20}"waves"[^`]{1,50000})```/.exec(text) ?? [];
  try {
    return graph.parse(JSON.parse(json.replaceAll("\u00A0", " "))).waves;
  } catch {
    // Older files have no graph, or only a drawing of it.
    return [];
  }
}
