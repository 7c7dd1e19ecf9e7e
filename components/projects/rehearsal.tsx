import { TriangleAlert } from "lucide-react";
import Link from "next/link";
import { ActionButton } from "@/components/actions/action-button";
import { ToneIcon } from "@/components/log/tone";
import { Output } from "@/components/run/output";
import { OwnerSetup } from "@/components/run/owner-setup";
import { cx } from "@/components/ui/cx";
import { Inline } from "@/components/ui/inline";
import type { RehearsalView } from "@/lib/views";

interface Props {
  project: string;
  rehearsal: RehearsalView;
}

export function RehearseButton({ project, rehearsal }: Props) {
  const busy = rehearsal.underWay;
  return (
    <ActionButton
      size="small"
      disabled={busy}
      title="Runs a throwaway order; lands and pushes nothing"
      action={{ do: "rehearse", project }}
    >
      {busy && <ToneIcon tone="working" />}
      {!busy ? "Rehearse" : rehearsal.dispatcherDown ? "Waits for the dispatcher" : "Rehearsing…"}
    </ActionButton>
  );
}

export function RehearsalResult({ rehearsal: { last } }: Pick<Props, "rehearsal">) {
  if (!last) return <p className="text-soft">Not rehearsed yet.</p>;
  return (
    <div className="space-y-1">
      <p>
        Rehearsal {last.ok ? "passed" : <b className="font-semibold">failed</b>}{" "}
        <span className="text-soft">at {last.time}</span>
      </p>
      <ul className="space-y-1 text-xs">
        {last.parts.map(({ name, ok, warning, detail, asked, closed }) => (
          <li key={`${name} ${ok}`} className="space-y-1">
            <p className="wrap-anywhere flex gap-1.5 text-soft">
              {ok && warning && !asked ? (
                <TriangleAlert size={14} role="img" aria-label="Warning" className="mt-px shrink-0 text-yellow" />
              ) : (
                <ToneIcon tone={asked ? "question" : ok ? "pass" : "objection"} className="mt-px" />
              )}
              <span className={cx("min-w-0", warning && "text-ink")}>
                {name}: {ok ? <Inline>{detail}</Inline> : asked ? "needs you." : "failed."}{" "}
                {asked && (
                  <Link href="/" prefetch={false} className="link">
                    Answer it on Today
                  </Link>
                )}
                {closed && "Its question is closed. Rehearse again."}
              </span>
            </p>
            {!ok && <Output label={`Why ${name} failed`}>{detail}</Output>}
          </li>
        ))}
      </ul>
      <OwnerSetup setups={last.setups ?? []} />
    </div>
  );
}
