import { useSearchParams } from "next/navigation";
import { useEffect, useState } from "react";
import { type QueueFilter, readFilter, writeFilter } from "@/lib/display";

/** The filter lives in the address. A copy is kept here, as the router hears of a key press too late for a text field. */
export function useFilter(): [QueueFilter, (patch: Partial<QueueFilter>) => void] {
  const params = useSearchParams();
  const [filter, setFilter] = useState(() => readFilter(params));
  // `params` only says when to look: the address itself is newer.
  useEffect(() => {
    const current = readFilter(new URLSearchParams(location.search));
    setFilter((known) => (writeFilter(known) === writeFilter(current) ? known : current));
  }, [params]);
  return [
    filter,
    (patch) => {
      const next = { ...filter, ...patch };
      setFilter(next);
      history.replaceState(null, "", `${location.pathname}${writeFilter(next)}`);
    },
  ];
}
