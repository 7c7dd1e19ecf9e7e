import { notFound } from "next/navigation";
import { ChiefError } from "@/lib/errors";
import { webChief } from "@/lib/http";
import type { Chief } from "@/lib/store";
import { type Snapshot, snapshot } from "@/lib/views";

/** The first data of a page whose path holds a number, or a 404. */
export async function snapshotById<View>(
  id: string,
  read: (chief: Chief, id: number) => Promise<View>,
): Promise<Snapshot<View>> {
  if (!/^\d{1,15}$/.test(id)) notFound();
  const { version, data } = snapshot(webChief(), (chief) => read(chief, Number(id)));
  const view = await data.catch((error) => {
    if (error instanceof ChiefError && error.code === "not-found") notFound();
    throw error;
  });
  return { version, data: view };
}
