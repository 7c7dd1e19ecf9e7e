import { useSyncExternalStore } from "react";

interface Live {
  /** Null until the first message from the server. */
  version: string | null;
  drafts: number | null;
  connected: boolean;
}

const NAME = "chief-live";
const RETRY_MS = 1000;
/** Chief speaks every eight seconds. A machine that falls asleep, or a phone that changes its network, closes nothing. */
const SILENCE_MS = 25_000;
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

async function listen(signal: AbortSignal, tell: (live: Live) => void): Promise<void> {
  while (!signal.aborted) {
    const attempt = new AbortController();
    const giveUp = () => attempt.abort();
    let timer = setTimeout(giveUp, SILENCE_MS);
    signal.addEventListener("abort", giveUp, { signal: attempt.signal });
    await readEvents(attempt.signal, (news) => {
      clearTimeout(timer);
      timer = setTimeout(giveUp, SILENCE_MS);
      tell({ ...live, ...news });
    }).catch(() => {});
    clearTimeout(timer);
    giveUp();
    if (!signal.aborted) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    if (!signal.aborted) tell({ ...live, connected: false });
  }
}

/** Until the stream ends. Not an EventSource, which cannot send the key. */
async function readEvents(signal: AbortSignal, onNews: (news: Partial<Live>) => void): Promise<void> {
  const response = await fetch("/api/live", { signal });
  if (!response.ok || !response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (rest + chunk.value).split("\n\n");
    rest = events.pop() ?? "";
    for (const event of events) {
      const data = event.slice(event.indexOf("data: ") + "data: ".length);
      onNews(event.startsWith("event: drafts") ? { drafts: Number(data) } : { version: data, connected: true });
    }
  }
}
