import type { Config } from "@/lib/config";
import type { Env, Home } from "@/lib/home";
import { findBrowser, missingBrowser } from "@/lib/preview";
import { listOf } from "@/lib/text";
import { type Diagnosis, diagnosis } from "./diagnosis";

/** Says nothing unless a project has a preview. Without a browser its orders still finish, so that is a warning. */
export function examineBrowsers({ projects }: Config, home: Home, env: Env): Diagnosis[] {
  const previewed = Object.entries(projects).filter(([, { preview, ignore }]) => preview && !ignore);
  return [...new Set(previewed.map(([, { preview }]) => preview?.browser))].map((named) => {
    const found = findBrowser(env, home.user, named);
    if (found) return diagnosis("browser", "ok", found);
    const names = previewed.flatMap(([name, { preview }]) => (preview?.browser === named ? name : []));
    const { text, fix } = missingBrowser(named);
    return diagnosis("browser", "warning", `${text} The previews of ${listOf(names)} will fail.`, fix);
  });
}
