import { useEffect, useState } from "react";
import type { GET } from "@/app/api/run/transcript/route";
import { get } from "@/components/data/client";
import type { TranscriptEntry } from "@/lib/agents";
import { messageOf } from "@/lib/errors";

interface Read {
  entries: TranscriptEntry[];
  state: "loading" | "live" | "ended" | "gone";
  error: string | null;
}

const LOOK_EVERY_MS = 700;

/** Reads a job's log and follows it while it grows. Give the component the job's id as its `key`. */
export function useTranscript(run: number, job: string): Read {
  const [read, setRead] = useState<Read>({ entries: [], state: "loading", error: null });
  useEffect(() => {
    let offset = 0;
    let timer: number | undefined;
    let left = false;
    const look = async () => {
      let wait: number | null = LOOK_EVERY_MS;
      try {
        const page = await get<typeof GET>("/api/run/transcript", { run, job, offset });
        if (left) return;
        offset = page.offset;
        if (page.more) wait = 0;
        else if (page.ended) wait = null;
        const state = page.gone ? "gone" : page.ended ? "ended" : "live";
        setRead(({ entries }) => ({
          entries: page.entries.length ? [...entries, ...page.entries] : entries,
          state,
          error: null,
        }));
      } catch (error) {
        if (left) return;
        setRead((known) => ({ ...known, error: messageOf(error) }));
      }
      if (wait !== null) timer = window.setTimeout(look, wait);
    };
    void look();
    return () => {
      left = true;
      clearTimeout(timer);
    };
  }, [run, job]);
  return read;
}
