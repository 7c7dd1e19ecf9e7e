import { ARTS, PRIOS } from "@/lib/types";
import { isClosed, type QueueRow } from "./queue-row";

export const VIEWS = ["all", "unmarked", "sweep", "closed"] as const;

/** Each is a parameter of the queue's address. An empty one does not filter. */
export interface QueueFilter {
  q: string;
  view: (typeof VIEWS)[number];
  project: string;
  art: string;
  prio: string;
}

export const NO_FILTER: QueueFilter = { q: "", view: "all", project: "", art: "", prio: "" };

export function readFilter(params: Pick<URLSearchParams, "get">): QueueFilter {
  const oneOf = <Value>(values: readonly Value[], name: string) => values.find((value) => value === params.get(name));
  return {
    q: params.get("q") ?? "",
    view: oneOf(VIEWS, "view") ?? "all",
    project: params.get("project") ?? "",
    art: oneOf(ARTS, "art") ?? "",
    prio: oneOf(PRIOS, "prio") ?? "",
  };
}

/** The query string with its question mark, or nothing. */
export function writeFilter(filter: QueueFilter): string {
  const set = Object.entries(filter).filter(([name, value]) => value !== NO_FILTER[name as keyof QueueFilter]);
  return set.length ? `?${new URLSearchParams(set)}` : "";
}

/** It would run alone, and waits for the owner's approval. */
export function isUnmarked({ art, state }: Pick<QueueRow, "art" | "state">): boolean {
  return art === "autonomous" && state === "open";
}

/** The search wants each of its words somewhere in the order. */
export function filterRows(rows: QueueRow[], { q, view, project, art, prio }: QueueFilter): QueueRow[] {
  const words = q.normalize().toLowerCase().split(/\s+/).filter(Boolean);
  return rows.filter((row) => {
    if (isClosed(row) !== (view === "closed")) return false;
    if ((view === "unmarked" && !isUnmarked(row)) || (view === "sweep" && !row.sweep)) return false;
    if ((project && row.project !== project) || (art && row.art !== art) || (prio && row.prio !== prio)) return false;
    if (words.length === 0) return true;
    const text = [row.id, row.title, row.body, ...Object.values(row.fields ?? {})].join("\n").normalize().toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
