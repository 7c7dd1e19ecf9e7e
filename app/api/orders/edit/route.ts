import { z } from "zod";
import { applyEdit, applyVerdict, asSeen, inOneAct } from "@/lib/changes";
import { content, route, target } from "@/lib/http";
import { coverOf, fingerprint } from "@/lib/orders";

const input = z
  .object({ targets: z.array(target), edit: content, approve: z.boolean().optional() })
  .refine(
    ({ targets, edit, approve }) =>
      targets.every(({ seen }) => seen) || (!approve && Object.keys(edit).every((name) => name === "prio")),
    "anything but a prio needs `seen`, the version that was on screen",
  )
  .refine(
    ({ targets, edit }) => edit.art !== "autonomous" || targets.length === 1,
    "orders are made autonomous one at a time",
  );

/** `seen` in the result holds the new fingerprints, so that the owner's own edit does not count as someone else's. */
export const POST = route(input, (chief, { targets, edit, approve }) => {
  const seen: Record<string, string> = {};
  const batch = inOneAct(chief, chief.actor, (act) => {
    for (const each of targets) {
      const order = applyEdit(chief, act, asSeen(chief, each), edit);
      if (approve) applyVerdict(chief, act, order, { verdict: "approve" });
      if (each.seen) seen[order.id] = fingerprint(coverOf(order, chief.config()));
    }
  });
  return { batch, seen };
});
