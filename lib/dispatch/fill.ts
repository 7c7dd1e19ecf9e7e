import { inWindow } from "@/lib/config";
import type { World } from "@/lib/queue";
import type { Candidate } from "./candidates";
import type { Cycle } from "./cycle";
import type { Slots } from "./slots";

/** Starts candidates while there is room and allowance. Returns the cycles that still have work waiting for a slot. */
export function fillSlots(slots: Slots, waiting: Candidate[], cycles: Cycle[], { config, now }: World): Set<Cycle> {
  const { window } = config.dispatch;
  const mayStart = cycles.filter((cycle) => cycle.request || inWindow(window, now));
  const cyclesToCharge = (candidate: Candidate): Cycle[] => {
    if (candidate.needs === "nothing") return cycles;
    if (candidate.needs === "retry") return cycles.filter((cycle) => cycle.retries.has(candidate.runId));
    if (candidate.needs === "recheck") return cycles.filter((cycle) => cycle.rechecks.has(candidate.project));
    if (candidate.needs === "watch") return cycles.filter((cycle) => cycle.watches.has(candidate.project));
    const { needs } = candidate;
    return mayStart.filter((cycle) => cycle[needs] > 0).slice(0, 1);
  };

  const leftOver: Candidate[] = [];
  for (const candidate of waiting.filter(({ key }) => !slots.has(key))) {
    const chargedCycles = cyclesToCharge(candidate);
    if (chargedCycles.length === 0 && candidate.needs !== "nothing") continue;
    if (!slots.hasRoomFor(candidate, config)) {
      leftOver.push(candidate);
      continue;
    }
    const task = slots.start(candidate);
    for (const cycle of chargedCycles) {
      cycle.tasks.push(task);
      if (candidate.needs === "retry") cycle.retries.delete(candidate.runId);
      else if (candidate.needs === "recheck") cycle.rechecks.delete(candidate.project);
      else if (candidate.needs === "watch") cycle.watches.delete(candidate.project);
      else if (candidate.needs !== "nothing") cycle[candidate.needs]--;
    }
  }
  return new Set(leftOver.flatMap(cyclesToCharge));
}
