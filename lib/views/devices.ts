import { listDevices, openCodeExpiries } from "@/lib/devices";
import { configOrDefaults } from "@/lib/queue";
import type { Chief } from "@/lib/store";
import { formatTime } from "@/lib/text";

export function readDevices(chief: Chief) {
  const now = chief.now();
  return {
    publicUrl: configOrDefaults(chief).config.publicUrl ?? null,
    openCodes: openCodeExpiries(chief),
    devices: listDevices(chief).map(({ id, name, pairedAt, seenAt }) => ({
      id,
      name,
      paired: formatTime(pairedAt, now),
      seen: formatTime(seenAt, now),
    })),
  };
}
