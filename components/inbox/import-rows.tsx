import { cx } from "@/components/ui/cx";
import { Inline } from "@/components/ui/inline";
import type { ImportPlan } from "@/lib/intake";
import { countOf } from "@/lib/text";

const RESULTS = { added: "new", updated: "changed", unchanged: "already there", kept: "kept as it is in Chief" };

export function ImportRows({ preview: { rows, more, tally, skipped } }: { preview: ImportPlan }) {
  const parts = [
    ...Object.entries(RESULTS).map(([result, words]) => [tally[result as keyof typeof tally], words] as const),
    [skipped, "finished and skipped"] as const,
  ].flatMap(([n, words]) => (n > 0 ? `${n} ${words}` : []));

  return (
    <>
      <p role="status" className="font-medium">
        {parts.length > 0 ? `${parts.join(", ")}.` : "Chief found no item in this text."}
      </p>
      {rows.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls must be reachable by keyboard
        <ul aria-label="Preview" tabIndex={0} className="max-h-[40vh] divide-y overflow-y-auto rounded-lg border">
          {rows.map(({ id, title, body, art, prio, result, notes }) => (
            <li key={id} className="wrap-anywhere space-y-0.5 px-3 py-2">
              <div className="flex justify-between gap-x-4 max-sm:flex-col">
                <span className={cx(result === "added" || result === "updated" ? "font-medium" : "text-soft")}>
                  {title}
                </span>
                <span className="shrink-0 text-soft text-xs leading-5">
                  <span className={cx(art === "autonomous" && "font-semibold text-ink")}>{art}</span> · {prio} ·{" "}
                  {RESULTS[result]}
                </span>
              </div>
              {body && <p className="whitespace-pre-wrap text-soft text-xs">{body}</p>}
              {notes.length > 0 && (
                <p className="text-xs text-yellow">
                  <Inline>{notes.join(" ")}</Inline>
                </p>
              )}
            </li>
          ))}
          {more > 0 && <li className="px-3 py-2 text-soft">And {countOf(more, "more order")}.</li>}
        </ul>
      )}
    </>
  );
}
