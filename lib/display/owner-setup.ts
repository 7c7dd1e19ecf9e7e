import type { LoadedSetup, SetupItem } from "@/lib/instructions";
import { listOf } from "@/lib/text";

function labelOf({ kind, name }: SetupItem): string {
  if (kind === "instructions" || kind === "settings") return name;
  return kind === "hooks" ? `hooks in ${name}` : `${kind} ${name}`;
}

/** What agents had of the owner's set-up, in words. Roles of one agent that had the same are told together. */
export function describeSetups(setups: LoadedSetup[]) {
  const groups = new Map<string, LoadedSetup[]>();
  for (const setup of setups) {
    const key = JSON.stringify([setup.agent, setup.items]);
    groups.set(key, [...(groups.get(key) ?? []), setup]);
  }
  return [...groups.values()].map((group) => {
    const lines = (group[0]?.items ?? []).map((item) => ({ ...item, label: labelOf(item) }));
    return {
      who: `${group[0]?.agent} as ${listOf(group.map(({ role }) => role))}`,
      loaded: lines.filter(({ loaded }) => loaded),
      leftOut: lines.filter(({ loaded }) => !loaded),
    };
  });
}
