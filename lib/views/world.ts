import type { Chief } from "@/lib/chief";
import { loadWorld, type World } from "@/lib/orders/world";
import { versionOf } from "./version";

const latest = new WeakMap<Chief, { version: string; world: World }>();

/** The world for reading only: the sidebar, the page and every tab share one until something changes. */
export function currentWorld(chief: Chief): World {
  const version = versionOf(chief);
  const known = latest.get(chief);
  if (known?.version === version) return { ...known.world, now: chief.now() };
  const world = loadWorld(chief);
  latest.set(chief, { version, world });
  return world;
}
