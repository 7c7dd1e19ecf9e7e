import { z } from "zod";
import { triage } from "@/lib/changes";
import { route, seenTarget, target } from "@/lib/http";

const input = z.discriminatedUnion("verdict", [
  z.object({ verdict: z.literal("approve"), targets: z.array(seenTarget) }),
  z.object({ verdict: z.literal("hold"), targets: z.array(target), until: z.int().optional() }),
  z.object({ verdict: z.literal("drop"), targets: z.array(target) }),
  z.object({ verdict: z.literal("reopen"), targets: z.array(target) }),
]);

export const POST = route(input, (chief, { targets, ...verdict }) => ({ batch: triage(chief, targets, verdict) }));
