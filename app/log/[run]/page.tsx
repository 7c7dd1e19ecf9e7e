import { notFound } from "next/navigation";
import { RunScreen } from "@/components/run/run-screen";
import { ChiefError } from "@/lib/errors";
import { webChief } from "@/lib/http";
import { readRun, snapshot } from "@/lib/views";

export const metadata = { title: "Run" };

export default async function RunPage({ params }: { params: Promise<{ run: string }> }) {
  const { run } = await params;
  if (!/^\d{1,15}$/.test(run)) notFound();
  const { version, data } = snapshot(webChief(), (chief) => readRun(chief, Number(run)));
  const view = await data.catch((error) => {
    if (error instanceof ChiefError && error.code === "not-found") notFound();
    throw error;
  });
  return <RunScreen key={run} first={{ version, data: view }} />;
}
