import { loadConfig } from "@/lib/config";
import { ChiefError } from "@/lib/errors";
import { guardedByMacos, type Home, installRoot } from "@/lib/home";
import { discoverProjects } from "@/lib/projects";
import { listOf } from "@/lib/text";
import type { ServiceHost } from "./types";

/** What Chief needs and can read from a terminal, but not as a service on a Mac. One note for each guarded folder. */
export function unreadableFolders({ home, platform }: ServiceHost): string[] {
  if (platform !== "darwin") return [];
  const needed = [
    { name: "Chief's program", path: installRoot() },
    { name: "Chief's home", path: home.root },
    ...projectFolders(home),
  ];
  const byReason = new Map<string, string[]>();
  for (const { name, path } of needed) {
    const reason = guardedByMacos(path, home.user, platform);
    if (reason) byReason.getOrInsert(reason, []).push(`${name} (${path})`);
  }
  return [...byReason].map(([reason, names]) => `The service may not reach ${listOf(names)}. ${reason}`);
}

function projectFolders(home: Home): { name: string; path: string }[] {
  try {
    const config = loadConfig(home);
    const roots = config.roots.map((path) => ({ name: "a root", path }));
    return [...roots, ...discoverProjects(config, home).filter(({ path }) => path)];
  } catch (error) {
    // A broken config has its own message, and must not keep the owner from the service.
    if (error instanceof ChiefError) return [];
    throw error;
  }
}
