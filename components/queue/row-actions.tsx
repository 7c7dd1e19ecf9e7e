import { Button, ButtonLink } from "@/components/ui/button";
import { isClosed, isUnderWay, type Row } from "@/lib/display";
import type { Desk } from "./use-desk";

export function canStart(row: Row): boolean {
  return row.state === "approved" || (row.art === "dialog" && (row.state === "open" || row.state === "held"));
}

/** The buttons act on this row alone, whatever is selected. */
export function RowActions({ row, desk }: { row: Row; desk: Desk }) {
  const { triage } = desk;
  const open = !isClosed(row);
  const working = isUnderWay(row);
  const approvable = row.art === "autonomous" && (row.state === "open" || row.state === "held");
  const plain = { size: "small" } as const;
  const quiet = { size: "small", variant: "ghost" } as const;
  return (
    <fieldset aria-label="This order" className="flex flex-wrap gap-1">
      {approvable && (
        <Button {...plain} onClick={() => desk.approve(row)}>
          Approve
        </Button>
      )}
      {canStart(row) && (
        <Button {...plain} shortcut="s" onClick={() => desk.start(row, false)}>
          {row.art === "dialog" ? "Start" : "Start now"}
        </Button>
      )}
      {canStart(row) && row.art === "dialog" && (
        <Button {...plain} onClick={() => desk.start(row, true)}>
          Start with a plan
        </Button>
      )}
      {row.state === "needs-you" && (
        <ButtonLink {...plain} href={`/?order=${encodeURIComponent(row.id)}`}>
          Answer
        </ButtonLink>
      )}
      {working && (
        <Button {...plain} title="Holds the order. Its work is kept." onClick={() => triage.mark("hold", [row])}>
          Stop
        </Button>
      )}
      {working && row.state !== "needs-you" && (
        <Button {...plain} onClick={() => desk.ask({ about: "note", row })}>
          Send a note…
        </Button>
      )}
      {row.state === "dropped" && (
        <Button {...plain} onClick={() => triage.mark("erase", [row])}>
          Bring back
        </Button>
      )}
      {row.run !== undefined && (
        <ButtonLink {...quiet} href={`/log/${row.run}`}>
          Open the run
        </ButtonLink>
      )}
      {open && (
        <>
          <Button {...quiet} onClick={() => desk.edit(row)}>
            Edit
          </Button>
          <Button {...quiet} onClick={() => desk.ask({ about: "hold", rows: [row] })}>
            Hold until…
          </Button>
          <Button {...quiet} onClick={() => triage.mark("drop", [row])}>
            Drop
          </Button>
        </>
      )}
      <Button {...quiet} aria-expanded={desk.showsHistory} onClick={() => desk.setShowsHistory(!desk.showsHistory)}>
        History
      </Button>
    </fieldset>
  );
}
