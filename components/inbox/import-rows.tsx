import type { ReactNode } from "react";
import { Fold } from "@/components/run/output";
import { cx } from "@/components/ui/cx";
import { Inline } from "@/components/ui/inline";
import type { ImportPlan } from "@/lib/intake";
import { countOf } from "@/lib/text";

const RESULTS = { added: "new", updated: "changed", unchanged: "already there", kept: "kept as it is in Chief" };

export const isChange = ({ result }: ImportPlan["rows"][number]) => result === "added" || result === "updated";

interface Props {
  preview: ImportPlan;
  /** The places of the unticked orders, and of the ticked lines among those passed over. */
  leave: number[];
  take: number[];
  onFlip: (places: number[]) => void;
}

export function ImportRows({ preview, leave, take, onFlip }: Props) {
  const { format, rows, more, tally, finished, passedOver, passedOverCount, unticked, warning } = preview;
  const parts = [
    ...Object.entries(RESULTS).map(([result, words]) => [tally[result as keyof typeof tally], words] as const),
    [finished, "finished and skipped"] as const,
    [passedOverCount, "passed over"] as const,
  ].flatMap(([n, words]) => (n > 0 ? `${n} ${words}` : []));
  const choices = rows.filter(isChange).map(({ at }) => at);

  return (
    <>
      <div className="flex flex-wrap items-baseline justify-between gap-x-4">
        <p role="status" className="font-medium">
          {parts.length > 0
            ? `${parts.join(", ")}.`
            : "Chief found no item in this text: no box, bullet, table row or line of text."}
          {format !== "todo" && format !== "orders" && (
            <span className="font-normal text-soft"> Read as {format}.</span>
          )}
        </p>
        {choices.length > 2 && (
          <button
            type="button"
            className="link text-soft text-xs"
            onClick={() => onFlip(leave.length > 0 ? leave : choices)}
          >
            {leave.length > 0 ? "Tick all" : "Untick all"}
          </button>
        )}
      </div>
      {unticked.length > 0 && (
        <p className="text-soft text-xs">
          {countOf(unticked.length, "item")} {unticked.length === 1 ? "starts" : "start"} unticked: Chief is unsure, or
          you said no before. Tick any that is work.
        </p>
      )}
      {warning && <p className="wrap-anywhere text-xs text-yellow">{warning}</p>}
      {rows.length + more > 0 && (
        <List label="Preview">
          {rows.map((row) => {
            const { at, title, body, art, prio, due, after, result, notes, unmarked } = row;
            return (
              <Row
                key={at}
                title={title}
                ticked={isChange(row) ? !leave.includes(at) : null}
                onFlip={() => onFlip([at])}
                aside={
                  <>
                    {unmarked && <span className="text-yellow">is it a task? </span>}
                    <span className={cx(art === "autonomous" && "font-semibold text-ink")}>{art}</span> · {prio} ·{" "}
                    {due && `due ${due} · `}
                    {RESULTS[result]}
                  </>
                }
              >
                {body && <p className="whitespace-pre-wrap text-soft text-xs">{body}</p>}
                {after && <p className="text-soft text-xs">After {after}</p>}
                {notes.length > 0 && (
                  <p className="text-xs text-yellow">
                    <Inline>{notes.join(" ")}</Inline>
                  </p>
                )}
              </Row>
            );
          })}
          {more > 0 && <li className="px-3 py-2 text-soft">And {countOf(more, "more order")}.</li>}
        </List>
      )}
      {passedOverCount > 0 && (
        <Fold
          title={`Passed over: ${countOf(passedOverCount, "line")}. Tick any that is work.`}
          open={rows.length === 0}
        >
          <List label="Passed over">
            {passedOver.map(({ at, title, reason }) => (
              <Row key={at} title={title} ticked={take.includes(at)} onFlip={() => onFlip([at])} aside={reason} />
            ))}
            {passedOverCount > passedOver.length && (
              <li className="px-3 py-2 text-soft">And {passedOverCount - passedOver.length} more.</li>
            )}
          </List>
        </Fold>
      )}
    </>
  );
}

function List({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls must be reachable by keyboard
    <ul aria-label={label} tabIndex={0} className="relative max-h-[36vh] divide-y overflow-y-auto rounded-lg border">
      {children}
    </ul>
  );
}

interface RowProps {
  title: string;
  /** Null where there is nothing to choose. */
  ticked: boolean | null;
  onFlip: () => void;
  aside: ReactNode;
  children?: ReactNode;
}

function Row({ title, ticked, onFlip, aside, children }: RowProps) {
  return (
    <li className="wrap-anywhere space-y-0.5 py-2 pr-3 pl-9">
      <div className="flex justify-between gap-x-4 max-sm:flex-col">
        {ticked === null ? (
          <span className="text-soft">{title}</span>
        ) : (
          <label className={cx("-ml-6 flex gap-2", ticked ? "font-medium" : "text-soft")}>
            <input type="checkbox" className="mt-0.5 size-4 shrink-0 accent-ink" checked={ticked} onChange={onFlip} />
            {title}
          </label>
        )}
        <span className="shrink-0 text-soft text-xs leading-5">{aside}</span>
      </div>
      {children}
    </li>
  );
}
