import { notFound } from "next/navigation";
import { z } from "zod";
import { SettingsScreen } from "@/components/settings/settings-screen";
import { webChief } from "@/lib/http";
import { readSettings, snapshot } from "@/lib/views";

export const metadata = { title: "Settings" };

const searchSchema = z.object({
  project: z.string().optional(),
  tab: z.enum(["notify", "devices", "file"]).optional(),
});

export default async function SettingsPage({ searchParams }: { searchParams: Promise<unknown> }) {
  const { project, tab } = searchSchema.safeParse(await searchParams).data ?? notFound();
  const first = snapshot(webChief(), (chief) => readSettings(chief, project));
  return <SettingsScreen key={`${tab}/${project}`} first={first} project={project} tab={tab} />;
}
