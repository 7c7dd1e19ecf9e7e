import { preload } from "react-dom";
import { Queue } from "@/components/queue/queue";
import { readFilter } from "@/lib/display";
import { webChief } from "@/lib/http";
import { readFirstScreen, snapshot } from "@/lib/views";

export const metadata = { title: "Queue" };

export default async function QueuePage({ searchParams }: { searchParams: Promise<Record<string, string>> }) {
  const filter = readFilter(new URLSearchParams(await searchParams));
  const first = snapshot(webChief(), (chief) => readFirstScreen(chief, filter));
  // The rest of a long queue is fetched while the scripts load.
  if (!first.data.complete) preload("/api/queue", { as: "fetch", crossOrigin: "anonymous" });
  return <Queue first={first} />;
}
