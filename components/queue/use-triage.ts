import { useEffect, useReducer, useState } from "react";
import type { POST as Edit } from "@/app/api/orders/edit/route";
import type { POST as Reorder } from "@/app/api/orders/reorder/route";
import type { POST as Triage } from "@/app/api/orders/triage/route";
import { type InputOf, post } from "@/components/data/client";
import { toast, toastError } from "@/components/ui/toast";
import { isClosed, type Row } from "@/lib/display";
import { clip, count, listOf } from "@/lib/text";
import type { Prio } from "@/lib/types";
import { foresee, refusal, UNMARKED, type Verdict } from "./pens";
import { Sightings } from "./sightings";
import { sides, type useChanges } from "./use-changes";
import type { Sheet } from "./use-sheet";

export type Content = InputOf<typeof Edit>["edit"];

const DONE: Record<Verdict, string> = {
  approve: "approved",
  hold: "held",
  dialog: "made a dialog order of",
  decision: "made a decision of",
  erase: "erased the mark of",
  drop: "dropped",
};

function named(rows: Row[]): string {
  return rows.length === 1 && rows[0] ? `“${clip(rows[0].title, 50)}”` : count(rows.length, "order");
}

/** What the owner can do to rows. Each is one change, which one undo takes back. */
export function useTriage(sheet: Sheet, changes: ReturnType<typeof useChanges>) {
  const [sightings] = useState(() => new Sightings());
  const [, redraw] = useReducer((n: number) => n + 1, 0);
  useEffect(() => sightings.drawn(sheet.rows), [sightings, sheet.rows]);

  const make = (
    label: string,
    rows: Row[],
    patchOf: (row: Row) => Partial<Row>,
    send: () => Promise<{ batch: string }>,
  ) => {
    sheet.keep();
    // A change that is undone or refused brings its row back into view.
    const show = (side: string) => side === "before" && rows[0] && sheet.focusOn(rows[0].id);
    return changes.make({ label, ...sides(rows, patchOf), show, send });
  };

  const edit = (label: string, rows: Row[], content: Content, patchOf: (row: Row) => Partial<Row>, approve = false) => {
    const standIns = new Map(rows.map(({ id }) => [id, sightings.standIn(id)]));
    const patch = (row: Row) => ({ ...content, ...patchOf(row), seen: standIns.get(row.id) });
    return make(label, rows, patch, async () => {
      const targets = rows.map((row) => sightings.target(row));
      const result = await post<typeof Edit>("/api/orders/edit", { targets, edit: content, approve });
      for (const [id, seen] of Object.entries(result.seen)) sightings.saved(id, standIns.get(id) ?? "", seen);
      return result;
    });
  };

  const refusalOf = (verdict: Verdict, row: Row) => refusal(verdict, row, sightings.hasChanged(row));

  return {
    sightings,
    refusalOf,
    read(row: Row) {
      sightings.read(row);
      redraw();
    },

    /** Marks the rows that the verdict applies to, and says which it passed over. */
    mark(verdict: Verdict, given: Row[], until?: number) {
      const rows = given.filter((row) => !refusalOf(verdict, row));
      const label = `${DONE[verdict]} ${named(rows)}`;
      const patchOf = (row: Row) => foresee(verdict, row);
      const report = (saved: boolean) => {
        const reasons = given.flatMap((row) => refusalOf(verdict, row) ?? []);
        const tally = [...new Set(reasons)].map((why) => `${reasons.filter((each) => each === why).length} ${why}`);
        const did = rows.length ? `${label[0]?.toUpperCase()}${label.slice(1)}. ` : "";
        if (saved && (given.length > 1 || verdict === "drop" || reasons.length))
          toast(`${did}${tally.length ? `Left alone: ${listOf(tally)}.` : ""}`.trim());
      };
      if (rows.length === 0) return report(true);
      if (verdict === "dialog" || verdict === "decision")
        return void edit(label, rows, { art: verdict }, patchOf).then(report);
      void make(label, rows, patchOf, () => {
        const targets = rows.map((row) => sightings.target(row));
        // Holding is the stop switch, so it works whatever the text has become.
        const ids = rows.map(({ id }) => ({ id }));
        const input: InputOf<typeof Triage> =
          verdict === "hold"
            ? { verdict, targets: ids, until }
            : verdict === "erase"
              ? { verdict: "reopen", targets: ids }
              : { verdict, targets };
        return post<typeof Triage>("/api/orders/triage", input);
      }).then(report);
    },

    setPrio(prio: Prio, given: Row[]) {
      const rows = given.filter((row) => row.prio !== prio && !isClosed(row));
      const input = { targets: rows.map(({ id }) => ({ id })), edit: { prio } };
      if (rows.length)
        void make(
          `set ${named(rows)} to ${prio}`,
          rows,
          () => ({ prio }),
          () => post<typeof Edit>("/api/orders/edit", input),
        );
    },

    makeAutonomous(row: Row, approve: boolean) {
      const unmarked: Partial<Row> = row.state === "held" ? {} : { state: "open", next: UNMARKED.autonomous };
      const patch = approve ? foresee("approve", row) : unmarked;
      void edit(`made ${named([row])} autonomous`, [row], { art: "autonomous" }, () => patch, approve);
    },

    /** Resolves to whether it was saved. */
    rewrite: (row: Row, content: Content) => edit(`edited ${named([row])}`, [row], content, () => ({})),

    move(row: Row, to: number) {
      const before = sheet.rows.map(({ id }) => id);
      const from = before.indexOf(row.id);
      const other = sheet.rows[to];
      if (!other || from === to) return;
      if (other.prio !== row.prio)
        return toastError("An order moves within its own prio. Change its prio to move it further.");
      const order = { before, after: before.toSpliced(from, 1).toSpliced(to, 0, row.id) };
      const input = { id: row.id, where: to < from ? "before" : "after", other: other.id } as const;
      void changes.make({
        label: `moved ${named([row])}`,
        ...sides([], () => ({})),
        show: (side) => sheet.arrange(order[side]),
        send: () => post<typeof Reorder>("/api/orders/reorder", input),
      });
    },
  };
}
