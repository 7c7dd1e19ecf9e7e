import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useEffect, useMemo, useRef, useState } from "react";
import type { POST as Undo } from "@/app/api/orders/undo/route";
import { post } from "@/components/data/client";
import { toast, toastError } from "@/components/ui/toast";
import type { QueueRow } from "@/lib/display";
import { messageOf } from "@/lib/errors";
import type { QueueView } from "@/lib/views";

export const QUEUE = "/api/queue";

/** Reading a long queue again keeps the server busy, so that waits for a pause in the owner's work. */
const pauseMs = (rows: number) => 250 + rows / 4;

type Patches = Map<string, Partial<QueueRow>>;

export interface QueueChange {
  /** "Approved 3 orders" */
  label: string;
  after: Patches;
  before: Patches;
  /** Puts the screen's own state, such as the order of the rows, to either side of the change. */
  show?: (side: "before" | "after") => void;
  /** Saves it, and returns what undoes it. */
  send: () => Promise<{ batch: string }>;
}

type Made = QueueChange & { batch: Promise<string | null> };

function patched(rows: QueueRow[], patches: Patches): QueueRow[] {
  return rows.map((row) => (patches.has(row.id) ? { ...row, ...patches.get(row.id) } : row));
}

/** Changes paint at once, are saved one after the other, come off again if refused, and can be undone. */
export function useChanges(saved: QueueRow[]) {
  const cache = useQueryClient();
  const [pending, setPending] = useState<QueueChange[]>([]);
  const [stacks, setStacks] = useState<Record<"undo" | "redo", Made[]>>({ undo: [], redo: [] });
  const last = useRef<Promise<unknown>>(Promise.resolve());
  const rows = useMemo(() => pending.reduce((all, { after }) => patched(all, after), saved), [saved, pending]);

  const { mutate: holdViews } = useMutation({
    mutationFn: (saving: Promise<unknown>) =>
      saving.then(() => new Promise((done) => setTimeout(done, pauseMs(saved.length)))),
    onSettled: () => {
      if (cache.isMutating() === 1) void cache.invalidateQueries();
    },
  });

  const saving = pending.length > 0;
  useEffect(() => {
    if (!saving) return;
    const stay = (event: Event) => event.preventDefault();
    window.addEventListener("beforeunload", stay);
    return () => window.removeEventListener("beforeunload", stay);
  }, [saving]);

  const save = async (change: QueueChange): Promise<string | null> => {
    try {
      const { batch } = await change.send();
      // An answer that is on its way was read before this change.
      void cache.cancelQueries({ queryKey: [QUEUE] });
      cache.setQueryData<QueueView>([QUEUE], (view) => view && { ...view, rows: patched(view.rows, change.after) });
      return batch;
    } catch (error) {
      change.show?.("before");
      toastError(messageOf(error));
      const kept = (made: Made) => made.after !== change.after;
      setStacks(({ undo, redo }) => ({ undo: undo.filter(kept), redo: redo.filter(kept) }));
      return null;
    } finally {
      setPending((all) => all.filter((each) => each !== change));
    }
  };

  const begin = (change: QueueChange): Made => {
    setPending((all) => [...all, change]);
    change.show?.("after");
    const batch = last.current.then(() => save(change));
    last.current = batch;
    holdViews(batch);
    return { ...change, batch };
  };

  const takeBack = (from: "undo" | "redo") => {
    const made = stacks[from].at(-1);
    if (!made) return;
    const inverse = begin({
      label: made.label,
      before: made.after,
      after: made.before,
      show: (side) => made.show?.(side === "after" ? "before" : "after"),
      send: async () => {
        const batch = await made.batch;
        if (!batch) throw new Error("That change was never saved, so there is nothing to undo.");
        return post<typeof Undo>("/api/orders/undo", { batch });
      },
    });
    void inverse.batch.then((batch) => batch && toast(`${from === "undo" ? "Undone" : "Redone"}: ${made.label}.`));
    const to = from === "undo" ? "redo" : "undo";
    setStacks((all) => ({ ...all, [from]: all[from].slice(0, -1), [to]: [...all[to], inverse] }));
  };

  return {
    rows,
    saving,
    /** Resolves to whether it was saved. */
    make(change: QueueChange): Promise<boolean> {
      const made = begin(change);
      setStacks(({ undo }) => ({ undo: [...undo, made], redo: [] }));
      return made.batch.then(Boolean);
    },
    /** Resolves once all that was changed so far is saved or refused. */
    settled: () => last.current,
    undo: () => takeBack("undo"),
    redo: () => takeBack("redo"),
    lastLabel: stacks.undo.at(-1)?.label,
    canRedo: stacks.redo.length > 0,
  };
}

/** Both sides of a change to some rows. */
export function beforeAndAfter(
  rows: QueueRow[],
  patchOf: (row: QueueRow) => Partial<QueueRow>,
): Pick<QueueChange, "before" | "after"> {
  const before: Patches = new Map();
  const after: Patches = new Map();
  for (const row of rows) {
    const patch = patchOf(row);
    after.set(row.id, patch);
    before.set(row.id, Object.fromEntries(Object.keys(patch).map((name) => [name, row[name as keyof QueueRow]])));
  }
  return { before, after };
}
