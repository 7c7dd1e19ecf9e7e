import { Button, ButtonLink } from "@/components/ui/button";
import { isClosed, isUnderWay, type QueueRow } from "@/lib/display";
import type { QueueState } from "./use-queue-state";

export function canStart(row: QueueRow): boolean {
  if (row.members) return false;
  return row.state === "approved" || (row.art === "dialog" && (row.state === "open" || row.state === "held"));
}

export function canPlan(row: QueueRow): boolean {
  return canStart(row) && row.art === "dialog" && !/^(report|designed)$/i.test(row.fields?.flow ?? "");
}

export function canRefine(row: QueueRow): boolean {
  return !row.members && !isClosed(row) && !isUnderWay(row) && row.art !== "decision" && !row.fields?.every;
}

/** The buttons act on this row alone, whatever is selected. */
export function RowActions({ row, queue }: { row: QueueRow; queue: QueueState }) {
  const { triage } = queue;
  const open = !isClosed(row);
  const working = isUnderWay(row);
  const approvable = row.art === "autonomous" && (row.state === "open" || row.state === "held");
  const plain = { size: "small" } as const;
  const quiet = { size: "small", variant: "ghost" } as const;
  return (
    <fieldset aria-label="This order" className="flex flex-wrap gap-1 max-sm:*:px-2">
      {approvable && (
        <Button {...plain} onClick={() => queue.approve(row)}>
          Approve
        </Button>
      )}
      {approvable && !row.confirm && row.fields?.flow !== "report" && (
        <Button
          {...quiet}
          title="Approves it to be built, and to wait at gate two."
          onClick={() => queue.approve(row, "confirm")}
        >
          Build, and show me first
        </Button>
      )}
      {canStart(row) && (
        <Button {...plain} shortcut="s" onClick={() => queue.start(row, false)}>
          {row.art === "dialog" ? "Start" : "Start now"}
        </Button>
      )}
      {canPlan(row) && (
        <Button {...plain} onClick={() => queue.start(row, true)}>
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
        <Button {...plain} onClick={() => queue.ask({ about: "note", row })}>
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
          <Button {...quiet} onClick={() => queue.edit(row)}>
            Edit
          </Button>
          <Button {...quiet} onClick={() => queue.ask({ about: "hold", rows: [row] })}>
            Hold until…
          </Button>
          <Button {...quiet} onClick={() => triage.mark("drop", [row])}>
            Drop
          </Button>
        </>
      )}
      <Button {...quiet} aria-expanded={queue.showsHistory} onClick={() => queue.setShowsHistory(!queue.showsHistory)}>
        History
      </Button>
    </fieldset>
  );
}
