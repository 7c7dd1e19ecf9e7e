import Link from "next/link";
import { cx } from "@/components/ui/cx";
import { Inline } from "@/components/ui/inline";
import { Marker } from "@/components/ui/marker";
import { describeTests, notesAsLines } from "@/lib/display";
import { shortSha } from "@/lib/text";
import type { LogPart, LogRow } from "@/lib/views";
import { ToneIcon, toneLabel } from "./tone";

const ROW =
  "grid items-baseline gap-x-4 px-2 max-lg:grid-cols-[1fr_auto] lg:grid-cols-[minmax(0,1fr)_7rem_17rem_4rem_7.5rem_7rem]";

interface Props {
  label: string;
  rows: LogRow[];
  others?: LogPart["others"];
  /** The rows are a record, in which nothing needs the owner now. */
  over?: boolean;
}

export function RunRows({ label, rows, others = [], over }: Props) {
  return (
    <>
      <div aria-hidden className={cx(ROW, "border-b pb-1.5 font-medium text-[11px] text-soft max-lg:hidden")}>
        <span>Order</span>
        <span>Project</span>
        <span>Outcome</span>
        <span>Commit</span>
        <span className="text-right">Cost</span>
        <span className="text-right">Started</span>
      </div>
      <ul aria-label={label}>
        {rows.map((row) => (
          <li key={row.run}>
            <Link
              href={`/log/${row.run}`}
              prefetch={false}
              className={cx(ROW, "border-b py-2 text-soft hover:bg-card")}
            >
              <span className="wrap-anywhere text-[15px] text-ink max-lg:col-span-2">
                {row.status === "asking" && !over ? <Marker color="pink">{row.title}</Marker> : row.title}
                {row.tests && (row.tests.proof !== "no-tests" || row.tests.broken.length > 0) && (
                  <span className="block text-soft text-xs first-letter:uppercase">{describeTests(row.tests)}</span>
                )}
                {[row.preview ?? [], notesAsLines(row)].flat().map((line) => (
                  <span key={line} className="line-clamp-2 text-soft text-xs">
                    <Inline>{line}</Inline>
                  </span>
                ))}
              </span>
              <span className="truncate font-mono text-xs">{row.project}</span>
              <span className="flex items-baseline gap-1.5 max-lg:order-1">
                <ToneIcon tone={row.tone} className="translate-y-0.5" />
                {(row.tone === "crash" || row.tone === "objection") && `${toneLabel(row.tone, row.stageKind)}, `}
                {row.outcome}
              </span>
              <span className="font-mono text-xs max-lg:text-right">{row.commit && shortSha(row.commit)}</span>
              <span className="text-right tabular-nums max-lg:order-2">
                <span className="lg:sr-only">cost </span>
                {row.cost}
              </span>
              <span className="text-right text-xs tabular-nums max-lg:hidden">{row.started}</span>
            </Link>
          </li>
        ))}
        {others.map((calls, index) => (
          <OtherCalls key={index} calls={calls} />
        ))}
      </ul>
    </>
  );
}

function OtherCalls({ calls }: { calls: LogPart["others"][number] }) {
  const { title, project, release, cost, started } = calls;
  return (
    <li className={cx(ROW, "border-b py-2 text-soft")}>
      <span className="max-lg:col-span-2">
        {release === null ? (
          title
        ) : (
          <Link href={`/log/release/${release}`} prefetch={false} className="link">
            {title}
          </Link>
        )}
      </span>
      <span className="truncate font-mono text-xs lg:col-span-3">{project}</span>
      <span className="text-right tabular-nums">
        <span className="lg:sr-only">cost </span>
        {cost}
      </span>
      <span className="text-right text-xs tabular-nums max-lg:hidden">{started}</span>
    </li>
  );
}
