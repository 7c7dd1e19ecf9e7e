import { loadWorld, type World } from "@/lib/queue";
import type { Chief } from "@/lib/store";
import { perVersion } from "./version";

const sharedWorld = perVersion(loadWorld);

/** The world for reading only: the sidebar, the page and every tab share one until something changes. */
export function currentWorld(chief: Chief): World {
  return { ...sharedWorld(chief), now: chief.now() };
}
