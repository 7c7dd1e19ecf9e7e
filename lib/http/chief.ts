import { followMachineZone } from "@/lib/config";
import { withoutNpm } from "@/lib/launch";
import { type Chief, openChief } from "@/lib/store";

// Next may load a module once for pages and once for routes, and both must share one connection.
const shared = globalThis as { chief?: Chief };

/** The web process's one Chief. The launcher has migrated the database before. */
export function webChief(): Chief {
  followMachineZone();
  shared.chief ??= openChief(withoutNpm(process.env), "dashboard");
  return shared.chief;
}
