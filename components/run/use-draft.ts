import { useEffect, useState } from "react";

/** State that outlives a reload or a visit to another page, for what the owner has written and not yet sent. */
export function useDraft<Value>(key: string, empty: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(empty);
  useEffect(() => {
    const kept = sessionStorage.getItem(key);
    if (kept !== null) setValue(JSON.parse(kept));
  }, [key]);
  return [
    value,
    (next) => {
      setValue(next);
      sessionStorage.setItem(key, JSON.stringify(next));
    },
  ];
}
