import { findOrder } from "@/lib/orders";
import { isOpen, latestRun } from "@/lib/runs";
import { type Chief, readFact } from "@/lib/store";

export type ChangedFile = ReturnType<typeof listChangedFiles>[number];

/** Imported files that, as of the last scan, have new items, or ticked ones whose orders are still open. */
export function listChangedFiles(chief: Chief) {
  const isIdle = (id: string) => {
    const order = findOrder(chief, id);
    const run = order && latestRun(chief, order);
    // A run may have ticked the item itself, and ends by its own evidence.
    return order && !order.closed && !(run && isOpen(run)) ? { id, title: order.title } : [];
  };
  return Object.entries(readFact(chief, "followed-files") ?? {})
    .flatMap(([project, files = {}]) =>
      Object.entries(files).map(([file, { fresh, titles, ticked, problem }]) => ({
        project,
        file,
        fresh,
        titles,
        ticked: ticked.flatMap(isIdle),
        problem,
      })),
    )
    .filter(({ fresh, ticked, problem }) => fresh.length + ticked.length > 0 || problem);
}
