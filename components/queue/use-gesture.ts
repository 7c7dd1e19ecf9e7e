import { type PointerEvent as ReactPointerEvent, type RefObject, useEffect, useEffectEvent, useState } from "react";
import type { QueueState } from "./use-queue-state";

/** A pen's stroke over the rows, or a row on its way to another place. Both go by the rows' indexes. */
export interface Gesture {
  kind: "stroke" | "move";
  from: number;
  to: number;
  y: number;
}

const EDGE_PX = 28;
const SCROLL_PX = 8;

function indexAt(list: HTMLElement, y: number): number {
  const { top, bottom } = list.getBoundingClientRect();
  const within = Math.max(top + 1, Math.min(y, bottom - 1));
  const rows = [...list.querySelectorAll<HTMLElement>("[data-index]")];
  return Number((rows.findLast((row) => row.getBoundingClientRect().top <= within) ?? rows[0])?.dataset.index);
}

export function spanOf({ from, to }: Gesture): [number, number] {
  return [Math.min(from, to), Math.max(from, to)];
}

/** Nothing is saved until the pointer lifts, and Escape abandons the gesture. */
export function useGesture(list: RefObject<HTMLElement | null>, queue: QueueState) {
  const { rowList, triage, pen } = queue;
  const [gesture, setGesture] = useState<Gesture | null>(null);

  const finish = useEffectEvent((to: number) => {
    const row = gesture && rowList.rows[gesture.from];
    if (!row) return;
    const [first, last] = spanOf({ ...gesture, to });
    if (gesture.kind === "stroke" && pen) triage.mark(pen.action, rowList.rows.slice(first, last + 1));
    else if (to === gesture.from) rowList.toggle(row.id);
    else triage.move(row, to);
  });

  const startY = gesture?.y;
  useEffect(() => {
    const element = list.current;
    if (startY === undefined || !element) return;
    let y = startY;
    const over = new AbortController();
    const follow = () => {
      if (over.signal.aborted) return;
      const { top, bottom } = element.getBoundingClientRect();
      if (y > Math.max(startY + SCROLL_PX, bottom - EDGE_PX)) element.scrollTop += SCROLL_PX;
      if (y < Math.min(startY - SCROLL_PX, top)) element.scrollTop -= SCROLL_PX;
      const to = indexAt(element, y);
      setGesture((now) => (now && now.to !== to ? { ...now, to } : now));
      requestAnimationFrame(follow);
    };
    const end = () => {
      over.abort();
      setGesture(null);
    };
    const on = <Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type]) => void) =>
      window.addEventListener(type, listener, { signal: over.signal });
    on("pointermove", (event) => {
      y = event.clientY;
    });
    on("pointerup", (event) => {
      finish(indexAt(element, event.clientY));
      end();
    });
    on("pointercancel", end);
    on("keydown", (event) => event.key === "Escape" && end());
    follow();
    return () => over.abort();
  }, [startY, list]);

  const onPointerDown = (event: ReactPointerEvent) => {
    const target = event.target as HTMLElement;
    if (event.button !== 0 || !target.closest("[data-line]") || target.closest("button")) return;
    const from = Number(target.closest<HTMLElement>("[data-index]")?.dataset.index);
    const kind = target.closest("[data-handle]") ? "move" : pen && target.closest("[data-title]") ? "stroke" : null;
    if (!kind) return;
    rowList.keep();
    setGesture({ kind, from, to: from, y: event.clientY });
  };
  return { gesture, onPointerDown };
}
