import { perProjectOf } from "@/lib/config";
import type { Chief } from "@/lib/store";
import type { BranchHead } from "@/lib/types";
import type { RunContext } from "../context";

// The runs of a project that work side by side land one after the other. The line is the dispatcher's own, and only
// saves time: no branch holds what is in it, so a kill loses nothing but a check.

/** A run's change on top of `parent`, which has passed the check there. */
export interface Stacked {
  parent: string;
  head: BranchHead;
  evidence: { output: string; rules: string };
}

export interface Place {
  run: number;
  /** The commit that main will be once it has landed. Undefined while that is being made, and null if it is not about to land. */
  becomes: string | null | undefined;
  /** The parent that it was last tried on. */
  triedOn?: string;
  stacked?: Stacked;
}

export class Line {
  /** The latest run that has worked while the project let several work at once. */
  latestShared = 0;
  private places: Place[] = [];
  private listeners = new Set<() => void>();

  placeOf(run: number): Place | undefined {
    return this.places.find((place) => place.run === run);
  }

  join(run: number): Place {
    const place = this.placeOf(run) ?? { run, becomes: undefined };
    if (!this.places.includes(place)) this.places.push(place);
    return place;
  }

  leave(run: number): void {
    if (!this.placeOf(run)) return;
    this.places = this.places.filter((place) => place.run !== run);
    this.announce();
  }

  isFirst(place: Place): boolean {
    return this.places[0] === place;
  }

  /** The last one before it that may land. */
  ahead(place: Place): Place | undefined {
    return this.places.slice(0, this.places.indexOf(place)).findLast(({ becomes }) => becomes !== null);
  }

  set(place: Place, becomes: Place["becomes"]): void {
    place.becomes = becomes;
    this.announce();
  }

  /** Returns how to stop listening. */
  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Waits until `holds`, or the signal. */
  async until(holds: () => boolean, signal: AbortSignal): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const look = () => (signal.aborted || holds()) && resolve();
    const stop = this.onChange(look);
    signal.addEventListener("abort", look);
    look();
    await promise;
    signal.removeEventListener("abort", look);
    stop();
  }

  private announce(): void {
    for (const listener of [...this.listeners]) listener();
  }
}

const lines = new WeakMap<Chief, Map<string, Line>>();

export function lineOf({ chief, project }: { chief: Chief; project: string }): Line {
  return lines.getOrInsert(chief, new Map()).getOrInsertComputed(project, () => new Line());
}

/** Whether a run may have worked beside another, also if `perProject` has been lowered since. */
export function worksTogether(ctx: RunContext): boolean {
  return perProjectOf(ctx.config, ctx.project) > 1 || ctx.run.id <= lineOf(ctx).latestShared;
}

export function noteStart(ctx: RunContext): void {
  const line = lineOf(ctx);
  if (worksTogether(ctx)) line.latestShared = Math.max(line.latestShared, ctx.run.id);
}
