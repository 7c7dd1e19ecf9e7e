import { createContext, type ReactNode, useContext, useEffect, useMemo, useState, useSyncExternalStore } from "react";
import { sameDraft } from "@/lib/display";
import type { DraftChanges, DraftKey } from "@/lib/types";
import { DraftOutbox } from "./draft-outbox";
import { DraftStore } from "./draft-store";
import { useLive } from "./live";

const Drafts = createContext<DraftStore | null>(null);

interface Props {
  first: DraftChanges;
  /** The name of this home in the browser's storage. */
  storageName: string;
  outboxKey: string;
  children: ReactNode;
}

export function DraftsProvider({ first, storageName, outboxKey, children }: Props) {
  const [store] = useState(() => new DraftStore(first, new DraftOutbox(`drafts-of-${storageName}`, outboxKey)));
  const connected = useLive((live) => live.connected);
  useEffect(() => {
    if (connected) void store.sendLeftovers();
  }, [store, connected]);
  const announced = useLive((live) => (live.connected ? live.drafts : null));
  useEffect(() => {
    if (announced !== null) void store.refresh(announced);
  }, [store, announced]);
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    // A phone closes a hidden page with no further event.
    document.addEventListener("visibilitychange", () => document.hidden && store.saveBeforeLeaving(), { signal });
    window.addEventListener("beforeunload", (event) => store.saveBeforeLeaving() || event.preventDefault(), { signal });
    return () => listening.abort();
  }, [store]);
  return <Drafts value={store}>{children}</Drafts>;
}

export function useDraftStore(): DraftStore {
  const store = useContext(Drafts);
  if (!store) throw new Error("Drafts are used outside the shell.");
  return store;
}

export function useDraftKeys(): string[] {
  const store = useDraftStore();
  const keys = useSyncExternalStore(
    store.subscribe,
    () => JSON.stringify(store.keys()),
    () => JSON.stringify(Object.keys(store.first.values)),
  );
  return useMemo(() => JSON.parse(keys), [keys]);
}

export function useDraftsVersion(): number {
  const store = useDraftStore();
  return useSyncExternalStore(
    store.subscribe,
    () => store.version,
    () => store.first.version,
  );
}

/** State for what the owner has typed and not sent, shared by every tab and device. Setting it to `empty` discards it, and so does the third member, which offers it back. */
export function useDraft<Value>(
  key: DraftKey<Value>,
  empty: NoInfer<Value>,
): [Value, (value: Value) => void, () => void] {
  const store = useDraftStore();
  const value = useSyncExternalStore(
    store.subscribe,
    () => store.read(key),
    () => store.first.values[key] ?? null,
  );
  return [
    (value ?? empty) as Value,
    (next) => store.write(key, sameDraft(next, empty) ? null : next),
    () => store.discard(key),
  ];
}
