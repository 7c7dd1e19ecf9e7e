import { createHash } from "node:crypto";

interface Numbered {
  id?: string;
  needs?: string[];
}

/**
 * Two branches or two agents can give out the same id. The last task that has it keeps it, and the others get one of
 * their own, made from their title so that it outlasts a change of order. To depend on such an id is to depend on the
 * nearest task above that has it, or else on the first below.
 */
export function withOwnIds<T extends Numbered>(tasks: T[], titleOf: (task: T) => string): T[] {
  const lastAt = new Map(tasks.map(({ id }, at) => [id, at]));
  const uses = new Map<string, number>();
  const ids = tasks.map((task, at) => {
    if (task.id === undefined || lastAt.get(task.id) === at) return task.id;
    const own = `${task.id} #${createHash("sha256").update(titleOf(task)).digest("hex").slice(0, 6)}`;
    const count = (uses.get(own) ?? 0) + 1;
    uses.set(own, count);
    return count > 1 ? `${own}-${count}` : own;
  });
  const meant = new Map(tasks.map(({ id }, at) => [id, ids[at]] as const).toReversed());
  return tasks.map((task, at) => {
    meant.set(task.id, ids[at]);
    return { ...task, id: ids[at], needs: task.needs?.map((id) => meant.get(id) ?? id) };
  });
}

/** An id, or a field `from`, without what tells it from the others that share it. */
export function withoutOwnPart(id: string): string {
  return id.replace(/ (#[\da-f]{6}(-\d+)?|in .+)$/, "");
}
