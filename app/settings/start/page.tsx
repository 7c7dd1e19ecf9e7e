import { notFound } from "next/navigation";
import { z } from "zod";
import { SetupScreen } from "@/components/setup/setup-screen";
import { STEP_KEYS } from "@/components/setup/steps";
import { webChief } from "@/lib/http";
import { readSetup, snapshot } from "@/lib/views";

export const metadata = { title: "Set-up" };

const searchSchema = z.object({ step: z.enum(STEP_KEYS).default("folder"), order: z.string().optional() });

export default async function SetupPage({ searchParams }: { searchParams: Promise<unknown> }) {
  const { step, order } = searchSchema.safeParse(await searchParams).data ?? notFound();
  const first = snapshot(webChief(), (chief) => readSetup(chief, order));
  return <SetupScreen key={`${step}/${order}`} first={first} step={step} order={order} />;
}
