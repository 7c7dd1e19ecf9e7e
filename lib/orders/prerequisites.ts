/** Order id to the ids that it comes after. */
export type Graph = Map<string, string[]>;

/** The same graph, read from prerequisite to dependents. */
export function invertGraph(graph: Graph): Graph {
  const dependents: Graph = new Map();
  for (const [id, before] of graph) {
    for (const prerequisite of before) {
      const waiting = dependents.get(prerequisite);
      if (waiting) waiting.push(id);
      else dependents.set(prerequisite, [id]);
    }
  }
  return dependents;
}

/** Breadth first from `start`: each id reached, with the one that it was reached from. */
export function reachableFrom(graph: Graph, start: string, most: number): Map<string, string> {
  const from = new Map<string, string>();
  const pending = [start];
  for (const id of pending) {
    for (const next of graph.get(id) ?? []) {
      if (from.has(next)) continue;
      if (from.size >= most) return from;
      from.set(next, id);
      pending.push(next);
    }
  }
  return from;
}

const tangled = new WeakMap<Graph, Set<string>>();

/** What is left once all is taken away that could be done in some order: the cycles, and what comes after them. */
function tangledIn(graph: Graph): Set<string> {
  const known = tangled.get(graph);
  if (known) return known;
  const dependents = invertGraph(graph);
  const waits = new Map([...graph].map(([id, before]) => [id, before.length]));
  const free = [...dependents.keys()].filter((id) => !waits.get(id));
  for (const id of free)
    for (const next of dependents.get(id) ?? []) {
      waits.set(next, (waits.get(next) ?? 0) - 1);
      if (waits.get(next) === 0) free.push(next);
    }
  const left = new Set([...waits].flatMap(([id, count]) => (count > 0 ? id : [])));
  tangled.set(graph, left);
  return left;
}

/** The ids from `start` round to itself, or null if it is on no cycle. The graph must not change afterwards. */
export function cycleThrough(graph: Graph, start: string): string[] | null {
  if (!tangledIn(graph).has(start)) return null;
  const from = reachableFrom(graph, start, 500);
  if (!from.has(start)) return null;
  const path = [start];
  for (let id = from.get(start); id !== undefined && id !== start; id = from.get(id)) path.unshift(id);
  return [start, ...path];
}
