import type { ProjectConfig } from "@/lib/config";
import type { Env } from "@/lib/home";
import { type Extras, suggestExtras } from "@/lib/projects";
import type { ProjectScan } from "@/lib/types";
import { fieldsOf, toText } from "./values";

export type SuggestedExtras = Partial<Record<keyof Extras, string>>;

/** What a repo suggests for `copy`, `env` and `services` where they are not set, as the text of their fields. */
export function suggestedExtras(scan: ProjectScan | undefined, settings: ProjectConfig, env: Env): SuggestedExtras {
  if (!scan || scan.problem) return {};
  const isSet = (value: object) => Object.keys(value).length > 0;
  const extras = Object.entries(suggestExtras({ dir: scan.path, env }));
  return Object.fromEntries(
    extras.flatMap(([key, value]) => {
      const field = fieldsOf(scan.name).find((each) => each.key === key);
      return field && isSet(value) && !isSet(settings[key as keyof Extras]) ? [[key, toText(field, value)]] : [];
    }),
  );
}
