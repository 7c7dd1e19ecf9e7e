import * as z from "zod";
import { ARTS, PRIOS } from "@/lib/types";

export const targetInput = z.object({ id: z.string(), seen: z.string().optional() });

/** For a change that must be refused if the order is no longer the one on screen. */
export const seenTargetInput = targetInput.required();

export const contentInput = z
  .object({
    title: z.string(),
    body: z.string(),
    art: z.enum(ARTS),
    prio: z.enum(PRIOS),
    fields: z.record(z.string(), z.string()),
  })
  .partial();
