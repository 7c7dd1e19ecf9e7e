import { createHash } from "node:crypto";
import type { ProjectConfig } from "@/lib/config";

/** Settings that cannot change whether a commit passes its check. Any other may, also one that is added later. */
const NO_BEARING = [
  ...["path", "ignore", "branch", "status", "briefing", "docs", "protect", "confirm", "builder", "reviewer", "roles"],
  ...[
    "push",
    "deploy",
    "deployCopy",
    "rollback",
    "acceptWithin",
    "accept",
    "watch",
    "preview",
    "forge",
    "land",
    "weight",
    "perProject",
  ],
];

/** Identifies the settings that a check runs under. Its pass holds for these alone. */
export function checkRules(settings: ProjectConfig): string {
  const bearing = Object.entries(settings).filter(([key]) => !NO_BEARING.includes(key));
  const sorted = bearing.sort(([a], [b]) => a.localeCompare(b));
  return createHash("sha256").update(JSON.stringify(sorted)).digest("hex").slice(0, 16);
}
