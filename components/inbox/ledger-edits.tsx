import type { POST } from "@/app/api/inbox/ledger-edit/route";
import { useAction } from "@/components/data/use-action";
import { OrderText } from "@/components/queue/order-text";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { cx } from "@/components/ui/cx";
import { Inline } from "@/components/ui/inline";
import { Section } from "@/components/ui/page";
import { toast } from "@/components/ui/toast";
import type { LedgerEditView } from "@/lib/ledger";
import { shortSha } from "@/lib/text";

export function LedgerEdits({ edits }: { edits: LedgerEditView[] }) {
  const settle = useAction<typeof POST>("/api/inbox/ledger-edit", {
    onSuccess: (_, { ruling }) =>
      toast(ruling === "applied" ? "Applied. Nothing was approved." : "Discarded. It stays in the ledger's history."),
  });
  return (
    <Section title={`Hand edits of the ledger · ${edits.length}`}>
      <div className="space-y-3">
        {edits.map(({ id, file, commit, diff, effects, madeAutonomous, problem, found }) => (
          <Card key={id} className="wrap-anywhere space-y-3 p-4">
            <div>
              <h3 className="font-medium">orders/{file}</h3>
              <p className="mt-1 text-soft text-xs">
                Found at {found}, and kept as commit {shortSha(commit)}. Chief cannot tell who made it.
              </p>
            </div>
            {diff && <Diff diff={diff} />}
            {problem ? (
              <p className="rounded-lg bg-yellow-wash px-3 py-2">
                <Inline>{problem}</Inline>
              </p>
            ) : (
              <ul aria-label="What applying it does" className="list-disc space-y-0.5 pl-5">
                {effects.map((effect) => (
                  <li key={effect}>{effect}</li>
                ))}
              </ul>
            )}
            {madeAutonomous.map((order) => (
              <div key={order.id} className="space-y-1.5 rounded-lg border bg-paper p-3">
                <p className="text-soft text-xs">
                  {order.id}, from {order.origin}, would be autonomous with this text:
                </p>
                <p className="font-semibold">{order.title}</p>
                <OrderText row={order} />
              </div>
            ))}
            <div className="flex gap-2">
              {!problem && (
                <Button disabled={settle.isPending} onClick={() => settle.mutate({ id, ruling: "applied" })}>
                  Apply
                </Button>
              )}
              <Button disabled={settle.isPending} onClick={() => settle.mutate({ id, ruling: "discarded" })}>
                Discard
              </Button>
            </div>
          </Card>
        ))}
      </div>
    </Section>
  );
}

const TONES: Record<string, string> = { "+": "bg-green-wash", "-": "bg-pink-wash", "@": "bg-wash text-soft" };

/** Lines wrap and the box never scrolls, so that no part of an edit is out of sight. */
function Diff({ diff }: { diff: string }) {
  const lines = diff.split("\n").map((text, number) => ({ text, number }));
  return (
    <pre className="overflow-hidden whitespace-pre-wrap rounded-lg border font-mono text-xs leading-5">
      {lines.map(({ text, number }) => (
        <span key={number} className={cx("block min-h-5 px-3", TONES[text.charAt(0)])}>
          {text}
        </span>
      ))}
    </pre>
  );
}
