import { useSyncExternalStore } from "react";

interface Live {
  /** Null until the first message from the server. */
  version: string | null;
  drafts: number | null;
  connected: boolean;
}

const NAME = "chief-live";
const RETRY_MS = 1000;
const AT_FIRST: Live = { version: null, drafts: null, connected: true };

let live = AT_FIRST;
const listeners = new Set<() => void>();

function update(next: Live): void {
  live = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function liveVersion(): string | null {
  return live.version;
}

export function useLive<Part>(pick: (live: Live) => Part): Part {
  return useSyncExternalStore(
    subscribe,
    () => pick(live),
    () => pick(AT_FIRST),
  );
}

/**
 * Six open streams use up a browser's connections to one host. So one visible tab holds a lock and the stream, and
 * tells the others. A hidden tab gives the lock up, because the browser may freeze it.
 */
export function connectLive(): () => void {
  const channel = new BroadcastChannel(NAME);
  let leading = false;
  let turn = new AbortController();
  channel.onmessage = ({ data }: MessageEvent<Live | "ask">) => {
    if (data === "ask") return leading && channel.postMessage(live);
    return document.hidden || update(data);
  };

  const join = () => {
    turn.abort();
    if (document.hidden) return;
    turn = new AbortController();
    const { signal } = turn;
    channel.postMessage("ask");
    const lead = async () => {
      leading = true;
      await listen(signal, (next) => {
        update(next);
        channel.postMessage(next);
      });
      leading = false;
    };
    // The request rejects only when this tab stops waiting for its turn.
    navigator.locks.request(NAME, { signal }, lead).catch(() => {});
  };

  join();
  document.addEventListener("visibilitychange", join);
  return () => {
    document.removeEventListener("visibilitychange", join);
    turn.abort();
    channel.close();
  };
}

function listen(signal: AbortSignal, tell: (live: Live) => void): Promise<void> {
  let source: EventSource;
  let retry: number;
  const open = () => {
    source = new EventSource("/api/live");
    source.onmessage = ({ data }) => tell({ ...live, version: data, connected: true });
    source.addEventListener("drafts", ({ data }) => tell({ ...live, drafts: Number(data) }));
    source.onerror = () => {
      // EventSource gives up for good on an answer such as 401.
      source.close();
      retry = window.setTimeout(() => {
        tell({ ...live, connected: false });
        open();
      }, RETRY_MS);
    };
  };
  return new Promise((resolve) => {
    if (signal.aborted) return resolve();
    open();
    signal.addEventListener("abort", () => {
      source.close();
      clearTimeout(retry);
      resolve();
    });
  });
}
