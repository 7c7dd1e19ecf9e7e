import { RunScreen } from "@/components/run/run-screen";
import { readRun } from "@/lib/views";
import { snapshotById } from "../by-id";

export const metadata = { title: "Run" };

export default async function RunPage({ params }: { params: Promise<{ run: string }> }) {
  const { run } = await params;
  return <RunScreen key={run} first={await snapshotById(run, readRun)} />;
}
