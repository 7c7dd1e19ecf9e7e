import type { POST } from "@/app/api/projects/rehearse/route";
import { useAction } from "@/components/data/use-action";
import { ToneIcon } from "@/components/log/tone";
import { Output } from "@/components/run/output";
import { Button } from "@/components/ui/button";
import { Inline } from "@/components/ui/inline";
import type { RehearsalView } from "@/lib/views/rehearsal";

interface Props {
  project: string;
  rehearsal: RehearsalView;
}

export function RehearseButton({ project, rehearsal }: Props) {
  const rehearse = useAction<typeof POST>("/api/projects/rehearse");
  const busy = rehearsal.underWay || rehearse.isPending;
  return (
    <Button
      size="small"
      disabled={busy}
      title="Runs setup, the check and one small agent call on untouched main"
      onClick={() => rehearse.mutate({ project })}
    >
      {busy && <ToneIcon tone="working" />}
      {!busy ? "Rehearse" : rehearsal.dispatcherDown ? "Waits for the dispatcher" : "Rehearsing…"}
    </Button>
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
        {last.parts.map(({ name, ok, detail }) => (
          <li key={`${name} ${ok}`} className="space-y-1">
            <p className="wrap-anywhere flex gap-1.5 text-soft">
              <ToneIcon tone={ok ? "pass" : "objection"} className="mt-px" />
              <span className="min-w-0">
                {name}: {ok ? <Inline>{detail}</Inline> : "failed"}
              </span>
            </p>
            {!ok && <Output label={`Why ${name} failed`}>{detail}</Output>}
          </li>
        ))}
      </ul>
    </div>
  );
}
