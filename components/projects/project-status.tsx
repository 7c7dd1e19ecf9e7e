import { Check, Plus } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import type { POST } from "@/app/api/projects/step/route";
import { useAction } from "@/components/data/use-action";
import { Fold, Scroller } from "@/components/run/output";
import { Button } from "@/components/ui/button";
import { Inline } from "@/components/ui/inline";
import { Markdown } from "@/components/ui/markdown";
import { toast } from "@/components/ui/toast";
import type { ProjectView } from "@/lib/views";
import { ago, queueLink } from "./project-facts";
import { StatusSource, WithoutStatusFile } from "./status-source";

const FIRST_ITEMS = 4;

/** What the project's own files say. */
export function StatusFileSummary({ project, now }: { project: ProjectView; now: number }) {
  const { name, status, steps, handoff } = project;
  const plain = (texts: string[]) => texts.map((text) => <Inline key={text}>{text}</Inline>);
  return (
    <div className="wrap-anywhere min-w-0 space-y-3">
      {status.summary && (
        <p className="text-[15px] leading-relaxed">
          <Inline>{status.summary}</Inline>
        </p>
      )}
      <Items title="Needs you" items={plain(status.owner)} />
      <Items title="Blockers" items={plain(status.blockers)} />
      <Items title="Next steps" items={steps.map((step) => <NextStep key={step.text} project={name} step={step} />)} />
      {status.file !== null && <StatusSource key={String(status.structured)} project={project} now={now} />}
      {status.file === null && !project.problem && <WithoutStatusFile project={project} now={now} />}
      {handoff && (
        <Fold title={`Newest handoff: ${handoff.file}, ${ago(handoff.changedAt, now)}`}>
          <Scroller label={`Handoff of ${name}`} className="max-h-80 rounded-lg border p-3">
            <Markdown>{handoff.text}</Markdown>
          </Scroller>
        </Fold>
      )}
    </div>
  );
}

function Items({ title, items }: { title: string; items: ReactNode[] }) {
  const [all, setAll] = useState(false);
  if (items.length === 0) return null;
  const shown = all || items.length === FIRST_ITEMS + 1 ? items : items.slice(0, FIRST_ITEMS);
  return (
    <div>
      <h3 className="eyebrow">{title}</h3>
      <ul className="divide-y">
        {shown.map((item, index) => (
          <li key={index} className="py-1.5">
            {item}
          </li>
        ))}
      </ul>
      {shown.length < items.length && (
        <button type="button" className="link py-1 text-soft text-xs" onClick={() => setAll(true)}>
          Show {items.length - shown.length} more
        </button>
      )}
    </div>
  );
}

function NextStep({ project, step }: { project: string; step: ProjectView["steps"][number] }) {
  const add = useAction<typeof POST>("/api/projects/step", {
    onSuccess: (id) => toast(`Added \`${id}\` as a dialog order.`),
  });
  const { text, order } = step;
  return (
    <div className="flex min-h-7 items-center justify-between gap-3">
      <span className="min-w-0">
        <Inline>{text}</Inline>
      </span>
      {!order ? (
        <Button
          size="small"
          aria-label={`Make an order: ${text}`}
          disabled={add.isPending}
          onClick={() => add.mutate({ project, step: text })}
        >
          <Plus size={13} /> Make an order
        </Button>
      ) : order.closed ? (
        <span className="flex shrink-0 items-center gap-1 text-soft text-xs">
          <Check size={13} /> Its order is done
        </span>
      ) : (
        <Link
          href={queueLink({ q: order.id })}
          prefetch={false}
          title={order.title}
          className="link shrink-0 text-soft text-xs"
        >
          {order.likely ? "Likely in the queue" : "In the queue"}
        </Link>
      )}
    </div>
  );
}
