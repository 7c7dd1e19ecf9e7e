import type { ProjectConfig } from "@/lib/config";
import type { Env } from "@/lib/home";
import { type Extras, suggestDocs, suggestExtras } from "@/lib/projects";
import type { ProjectScan } from "@/lib/types";
import { fieldsOf, toText } from "./values";

export type SuggestedExtras = Partial<Record<keyof Extras | "docs", string>>;

/** What a repo suggests for `copy`, `env`, `services` and `docs` where they are not set, as the text of their fields. */
export function suggestedExtras(scan: ProjectScan | undefined, settings: ProjectConfig, env: Env): SuggestedExtras {
  if (!scan || scan.problem) return {};
  const isSet = (value: object) => Object.keys(value).length > 0;
  const extras = Object.entries({ ...suggestExtras({ dir: scan.path, env }), docs: suggestDocs(scan.path) });
  return Object.fromEntries(
    extras.flatMap(([key, value]) => {
      const field = fieldsOf(scan.name).find((each) => each.key === key);
      return field && isSet(value) && !isSet(settings[key as keyof SuggestedExtras])
        ? [[key, toText(field, value)]]
        : [];
    }),
  );
}
