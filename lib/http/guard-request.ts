import { deviceWithKey, isOpenCode, recordSeen } from "@/lib/devices";
import { readToken } from "@/lib/home";
import type { Chief } from "@/lib/store";
import { webChief } from "./chief";
import { storageNameOf } from "./credentials";
import { guard } from "./guard";

// Next may load this module once for the proxy and once for routes.
const shared = globalThis as { lastPublicUrl?: string };

/** A config that breaks keeps its last address, so that a phone can still show the error and mend it. */
function currentPublicUrl(chief: Chief): string | undefined {
  try {
    shared.lastPublicUrl = chief.config().publicUrl;
  } catch {}
  return shared.lastPublicUrl;
}

/**
 * The guard as the running server applies it: in the proxy, and again in route handlers.
 * The token and the devices are read each time, so a sign-in that has ended opens nothing more.
 * `from` is given the paired device whose key it accepts.
 */
export function guardRequest(request: Request, from?: { device: number | null }): Response | null {
  const chief = webChief();
  const publicUrl = currentPublicUrl(chief);
  return guard(request, {
    token: readToken(chief.home),
    port: Number(process.env.CHIEF_PORT),
    publicUrl,
    storageName: storageNameOf(chief.home.root),
    isPairingCode: (code) => publicUrl !== undefined && isOpenCode(chief, code),
    isDeviceKey(key) {
      const device = publicUrl === undefined ? undefined : deviceWithKey(chief, key);
      if (device && from) from.device = device.id;
      try {
        if (device) recordSeen(chief, device);
      } catch (error) {
        // A full disk must not lock the owner out.
        console.error(error);
      }
      return device !== undefined;
    },
  });
}
