import { Queue } from "@/components/queue/queue";
import { readFilter } from "@/lib/display";
import { webChief } from "@/lib/http";
import { readFirstScreen, snapshot } from "@/lib/views";

export const metadata = { title: "Queue" };

export default async function QueuePage({ searchParams }: { searchParams: Promise<Record<string, string>> }) {
  const filter = readFilter(new URLSearchParams(await searchParams));
  const first = snapshot(webChief(), (chief) => readFirstScreen(chief, filter));
  return <Queue first={first} />;
}
