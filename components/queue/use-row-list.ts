import { useSearchParams } from "next/navigation";
import { useMemo, useState } from "react";
import { filterRows, type QueueFilter, type QueueRow } from "@/lib/display";

export type RowList = ReturnType<typeof useRowList>;

const NONE: ReadonlySet<string> = new Set();

/**
 * The rows as they lie on screen, with the focus and the selection. From the owner's first move they stay put, even
 * where their rank changes or the filter no longer takes them, and new ones join at the end.
 */
export function useRowList(all: QueueRow[], filter: QueueFilter, editing: string | null) {
  const wanted = useSearchParams().get("order");
  const [fixed, setFixed] = useState<{ filter: QueueFilter; ids: string[] } | null>(null);
  const [cursor, setCursor] = useState({ filter, id: wanted });
  const focus = cursor.filter === filter ? cursor.id : null;
  const setFocus = (id: string) => setCursor({ filter, id });
  const [picked, setPicked] = useState({ filter, ids: NONE });
  const ranked = useMemo(() => {
    const matches = filterRows(all, filter);
    // No filter takes away a row with unsaved text in it.
    const edited = all.find((row) => row.id === editing);
    return edited && !matches.includes(edited) ? [edited, ...matches] : matches;
  }, [all, filter, editing]);
  const order = fixed?.filter === filter ? fixed.ids : null;
  const rows = useMemo(() => {
    if (!order) return ranked;
    const byId = new Map(all.map((row) => [row.id, row]));
    const placed = new Set(order);
    return [...order.flatMap((id) => byId.get(id) ?? []), ...ranked.filter((row) => !placed.has(row.id))];
  }, [all, ranked, order]);

  const index = Math.max(
    0,
    rows.findIndex((row) => row.id === focus),
  );
  const focused = rows[index];
  // Without this a better-ranked order that arrives would take the focus just as a key is pressed.
  if (focus === null && focused) setFocus(focused.id);

  const selected = picked.filter === filter ? picked.ids : NONE;
  const select = (ids: Iterable<string>) => setPicked({ filter, ids: new Set(ids) });
  const arrange = (ids: string[]) => setFixed({ filter, ids });
  const keep = () => {
    if (order?.length !== rows.length) arrange(rows.map((row) => row.id));
  };
  return {
    rows,
    index,
    focused,
    selected,
    select,
    toggle: (id: string) => select(selected.has(id) ? [...selected].filter((each) => each !== id) : [...selected, id]),
    /** What a key acts on. */
    targets: selected.size ? rows.filter((row) => selected.has(row.id)) : focused ? [focused] : [],
    /** The rows on screen no longer match the ranking and the filter. */
    outOfRank: rows !== ranked && (rows.length !== ranked.length || rows.some((row, at) => row !== ranked[at])),
    keep,
    arrange,
    rerank() {
      setFixed(null);
      if (!ranked.some((row) => row.id === focus)) setCursor({ filter, id: null });
    },
    focusOn: setFocus,
  };
}
