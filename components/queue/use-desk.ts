import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import type { POST as Start } from "@/app/api/orders/start/route";
import type { GET } from "@/app/api/queue/route";
import { useAction } from "@/components/data/use-action";
import { useView } from "@/components/data/use-view";
import { toast, toastError } from "@/components/ui/toast";
import { isClosed, type Row } from "@/lib/display";
import type { QueueView, Snapshot } from "@/lib/views";
import type { Pen, Verdict } from "./pens";
import { QUEUE, useChanges } from "./use-changes";
import { useFilter } from "./use-filter";
import { useSheet } from "./use-sheet";
import { useTriage } from "./use-triage";

/** A dialog over the queue. It keeps its rows as they were when it opened. */
export type Asking =
  | { about: "autonomous"; row: Row; setsOff: string; approve: boolean }
  | { about: "hold"; rows: Row[] }
  | { about: "note"; row: Row };

export type Desk = ReturnType<typeof useDesk>;

/** All of the queue screen's state, and what its keys and buttons share. */
export function useDesk(first: Snapshot<QueueView>) {
  const router = useRouter();
  const { data: queue, error, refetch } = useView<typeof GET>(QUEUE, { first });
  useEffect(() => {
    if (!queue.complete) void refetch({ cancelRefetch: false });
  }, [queue.complete, refetch]);

  const [filter, setFilter] = useFilter();
  const changes = useChanges(queue.rows);
  const [editing, setEditing] = useState<string | null>(null);
  const sheet = useSheet(changes.rows, filter, editing);
  const triage = useTriage(sheet, changes);
  const [pen, setPen] = useState<Pen | null>(null);
  const [asking, ask] = useState<Asking | null>(null);

  const [creating, setCreating] = useState(false);
  const [showsHistory, setShowsHistory] = useState(false);
  const starting = useAction<typeof Start>("/api/orders/start", {
    onSuccess: ({ run }) => toast("Started.", { label: "Watch the run", onClick: () => router.push(`/log/${run}`) }),
  });

  const setsOff = (row: Row) => row.setsOff ?? queue.projects.find(({ name }) => name === row.project)?.setsOff ?? "";
  const askAutonomous = (row: Row, approve: boolean) =>
    ask({ about: "autonomous", row, setsOff: setsOff(row), approve });

  const goTo = (index: number) => {
    const row = sheet.rows[Math.max(0, Math.min(index, sheet.rows.length - 1))];
    if (!row || row === sheet.focused) return;
    sheet.keep();
    sheet.focusOn(row.id);
    triage.read(row);
  };

  /** Stops a press that was meant for the text that stood there a moment ago. */
  const changedUnderneath = (row: Row) => {
    if (!triage.sightings.hasChanged(row)) return false;
    toastError("This order changed while it was on your screen. Read it, then do that again.");
    triage.read(row);
    return true;
  };

  /** A verdict on the selection, or else on the focused row, from which it moves on. */
  const judge = (verdict: Verdict) => {
    const row = sheet.focused;
    if (!row) return;
    if (sheet.selected.size) {
      triage.mark(verdict, sheet.targets);
      return sheet.select([]);
    }
    if (verdict === "approve" && !isClosed(row)) {
      if (row.art === "dialog") return askAutonomous(row, true);
      if (row.art === "decision")
        return toastError("A decision is yours alone, so there is nothing to approve. Answer it on Today.");
      if (changedUnderneath(row)) return;
    }
    if (!triage.refusalOf(verdict, row)) triage.mark(verdict, [row]);
    goTo(sheet.index + 1);
  };

  const start = async (row: Row, plan: boolean) => {
    if (changedUnderneath(row)) return;
    sheet.keep();
    await changes.settled();
    starting.mutate({ ...triage.sightings.target(row), plan });
  };

  const edit = (row: Row) => {
    sheet.keep();
    if (editing && editing !== row.id) toastError("Save or cancel the order that you are editing first.");
    else setEditing(row.id);
  };

  return {
    ...{ queue, error, refetch, filter, setFilter, changes, sheet, triage, pen, setPen, asking, ask, askAutonomous },
    ...{ editing, edit, stopEditing: () => setEditing(null), creating, setCreating, showsHistory, setShowsHistory },
    ...{ setsOff, goTo, judge, start },
    approve: (row: Row) => changedUnderneath(row) || triage.mark("approve", [row]),
  };
}
