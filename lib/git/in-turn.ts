import type { Repo } from "./run";

const queues = new Map<string, Promise<unknown>>();

/**
 * One at a time in a repo; calls must not nest. A release works beside a run, and git fails on a worktree that is half
 * made, or takes the other's lock file for the owner's.
 */
export function inTurn<T>({ dir }: Repo, act: () => Promise<T>): Promise<T> {
  const result = (queues.get(dir) ?? Promise.resolve()).then(act);
  queues.set(
    dir,
    result.catch(() => {}),
  );
  return result;
}
