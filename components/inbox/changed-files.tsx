import type { POST as CLOSE } from "@/app/api/inbox/changed-file/close/route";
import type { POST as DECLINE } from "@/app/api/inbox/changed-file/decline/route";
import type { POST as UNDO } from "@/app/api/orders/undo/route";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/page";
import { toast } from "@/components/ui/toast";
import type { ChangedFile } from "@/lib/intake";
import { countOf } from "@/lib/text";
import { InboxRow, InboxRows } from "./rows";

const AT_ONCE = 10;

/** What imported files have gained or ticked since. */
export function ChangedFiles({
  files,
  onReview,
}: {
  files: ChangedFile[];
  onReview: (project: string, file: string) => void;
}) {
  const undo = useAction<typeof UNDO>("/api/orders/undo");
  const decline = useAction<typeof DECLINE>("/api/inbox/changed-file/decline");
  const close = useAction<typeof CLOSE>("/api/inbox/changed-file/close", {
    onSuccess: ({ batch }, { ids }) =>
      toast(`Closed ${countOf(ids.length, "order")} as dropped.`, {
        label: "Undo",
        onClick: () => undo.mutate({ batch }),
      }),
  });
  const busy = close.isPending || decline.isPending;

  const rowsOf = ({ project, file, fresh, titles, ticked, problem }: ChangedFile) => {
    const name = `${file} in ${project}`;
    const shown = ticked.slice(0, AT_ONCE);
    const ids = shown.map(({ id }) => id);
    const no = (label: string, keys: string[]) => (
      <Button size="small" disabled={busy} onClick={() => decline.mutate({ project, file, keys })}>
        {label}
      </Button>
    );
    return [
      problem && (
        <InboxRow key={`${name} problem`} actions={no("Dismiss", [])}>
          <h3 className="font-medium">{name} can no longer be read</h3>
          <p className="text-soft">{problem}</p>
        </InboxRow>
      ),
      fresh.length > 0 && (
        <InboxRow
          key={`${name} new`}
          actions={
            <>
              <Button size="small" onClick={() => onReview(project, file)}>
                Preview
              </Button>
              {no("Leave out", fresh)}
            </>
          }
        >
          <h3 className="font-medium">
            {name} has {countOf(fresh.length, "new item")}
          </h3>
          <Titles titles={titles} total={fresh.length} />
        </InboxRow>
      ),
      ticked.length > 0 && (
        <InboxRow
          key={`${name} ticked`}
          actions={
            <>
              <Button size="small" disabled={busy} onClick={() => close.mutate({ project, file, ids })}>
                Close {countOf(ids.length, "order")}
              </Button>
              {no("Keep open", ids)}
            </>
          }
        >
          <h3 className="font-medium">
            {name} has ticked {countOf(ticked.length, "item")} that {ticked.length === 1 ? "is" : "are"} open here
          </h3>
          <Titles titles={shown.map(({ title }) => title)} total={ticked.length} />
        </InboxRow>
      ),
    ].filter(Boolean);
  };

  return (
    <Section title={`Imported files that changed · ${files.length}`}>
      <InboxRows>{files.flatMap(rowsOf)}</InboxRows>
    </Section>
  );
}

function Titles({ titles, total }: { titles: string[]; total: number }) {
  return (
    <ul className="list-disc pl-5 text-soft">
      {titles.map((title, index) => (
        <li key={index}>{title}</li>
      ))}
      {total > titles.length && <li>and {total - titles.length} more</li>}
    </ul>
  );
}
