import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { type MouseEvent, useCallback, useLayoutEffect, useRef } from "react";
import { cx } from "@/components/ui/cx";
import { Details } from "./details";
import { EditOrder } from "./edit-order";
import { COLUMNS, Labels, OrderLine } from "./line";
import { colorOf, optimisticRow } from "./pens";
import { spanOf, useGesture } from "./use-gesture";
import type { QueueState } from "./use-queue-state";

const ROW_PX = 37;

/** Only the rows in view exist, and those that are open. */
export function OrderList({ queue }: { queue: QueueState }) {
  const { rowList, triage, pen, editing } = queue;
  const { rows, index, focused } = rowList;
  const scroller = useRef<HTMLDivElement>(null);
  const { gesture, onPointerDown } = useGesture(scroller, queue);
  const edited = editing === null ? -1 : rows.findIndex((row) => row.id === editing);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    initialRect: { width: 0, height: 17 * ROW_PX },
    overscan: 4,
    rangeExtractor: useCallback(
      (range: Range) =>
        [...new Set([...defaultRangeExtractor(range), index, Math.max(edited, 0)])].sort((a, b) => a - b),
      [index, edited],
    ),
  });
  // The list scrolls to the focus itself. Correcting for the row that has just closed would move it a second time.
  virtual.shouldAdjustScrollPositionOnItemSizeChange = () => false;

  useLayoutEffect(() => {
    const row = scroller.current?.querySelector<HTMLElement>("[aria-current]");
    row?.scrollIntoView({ block: "nearest" });
    if (!document.activeElement?.matches("input, textarea, select")) row?.focus({ preventScroll: true });
  }, [focused?.id, index, editing]);

  const onClick = (event: MouseEvent) => {
    const target = event.target as HTMLElement;
    if (!target.closest("[data-line]") || target.closest(`button, [data-handle]${pen ? ", [data-title]" : ""}`)) return;
    const at = Number(target.closest<HTMLElement>("[data-index]")?.dataset.index);
    if (event.shiftKey) rowList.select(rows.slice(Math.min(at, index), Math.max(at, index) + 1).map(({ id }) => id));
    else if (event.metaKey || event.ctrlKey) rowList.toggle(rows[at]?.id ?? "");
    else queue.goTo(at);
  };

  const [first, last] = gesture?.kind === "stroke" ? spanOf(gesture) : [0, -1];
  const items = virtual.getVirtualItems();
  return (
    <>
      <div
        aria-hidden
        className={cx(COLUMNS, "shrink-0 border-b py-1.5 font-medium text-[11px] text-soft max-xl:hidden")}
      >
        {["#", "Order", "Project", "art", "prio", "What happens next"].map((name, at) => (
          <span key={name} className={cx(at === 0 && "pl-2.5", at === 1 && "pl-2")}>
            {name}
          </span>
        ))}
      </div>
      <div
        ref={scroller}
        className="min-h-0 flex-1 scroll-pt-9 scroll-pb-28 overflow-y-auto [overflow-anchor:none] max-md:-mx-4 max-xl:border-t"
      >
        {/* biome-ignore lint/a11y/useKeyWithClickEvents: the list's keys are commands of the page */}
        <ol
          aria-label="Orders"
          data-pen={pen?.action}
          onPointerDown={onPointerDown}
          onClick={onClick}
          className="group/list box-content pb-28"
          style={{ minHeight: virtual.getTotalSize() }}
        >
          {items.map(({ index: at, start }, nth) => {
            const row = rows[at];
            if (!row) return null;
            const open = at === index || at === edited;
            const underStroke = pen && at >= first && at <= last && !triage.whySkippedRow(pen.action, row);
            const landing =
              gesture?.kind === "move" &&
              gesture.to === at &&
              gesture.from !== at &&
              rows[gesture.from]?.prio === row.prio;
            return (
              <li
                key={row.id}
                ref={virtual.measureElement}
                data-index={at}
                data-order={row.id}
                tabIndex={at === index ? 0 : undefined}
                aria-current={at === index || undefined}
                aria-posinset={at + 1}
                aria-setsize={rows.length}
                // Rows lie in the flow and not at fixed offsets, so the server's HTML is right before any is measured.
                style={{ marginTop: start - (items[nth - 1]?.end ?? 0) }}
                className={cx(
                  "relative border-b outline-none",
                  rowList.selected.has(row.id) ? "bg-wash" : open ? "bg-card" : "hover:bg-card/60",
                  at === index && "shadow-[inset_3px_0_var(--color-ink)]",
                  gesture?.kind === "move" && gesture.from === at && gesture.to !== at && "opacity-50",
                )}
              >
                <OrderLine
                  row={row}
                  place={at + 1}
                  color={colorOf(underStroke ? { ...row, ...optimisticRow(pen.action, row) } : row)}
                  selected={rowList.selected.has(row.id)}
                  changed={triage.seenVersions.hasChanged(row)}
                  open={open}
                  labels={at === index ? <Labels row={row} queue={queue} /> : null}
                />
                {at === edited ? <EditOrder row={row} queue={queue} /> : open && <Details row={row} queue={queue} />}
                {landing && (
                  <div
                    className={cx("absolute inset-x-0 h-0.5 bg-ink", gesture.from < at ? "-bottom-px" : "-top-px")}
                  />
                )}
              </li>
            );
          })}
        </ol>
      </div>
    </>
  );
}
