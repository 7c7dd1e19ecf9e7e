import { notFound } from "next/navigation";
import { LogScreen } from "@/components/log/log-screen";
import { webChief } from "@/lib/http";
import { logQuery, readLog, snapshot } from "@/lib/views";

export const metadata = { title: "Night log" };

export default async function LogPage({ searchParams }: { searchParams: Promise<unknown> }) {
  const query = logQuery.omit({ rows: true }).safeParse(await searchParams).data ?? notFound();
  const first = snapshot(webChief(), (chief) => readLog(chief, query));
  return <LogScreen key={JSON.stringify(query)} first={first} query={query} />;
}
