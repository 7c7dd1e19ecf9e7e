import { z } from "zod";
import { draftsSince, saveDraft } from "@/lib/drafts";
import { route } from "@/lib/http";

export const GET = route(z.object({ since: z.coerce.number<number>().int().min(0).default(0) }), (chief, { since }) =>
  draftsSince(chief, since),
);

const save = z.object({
  key: z.string().max(1000),
  value: z.unknown(),
  base: z.unknown(),
  seen: z.int().min(0),
  tab: z.string().max(100),
  count: z.int(),
});

export const POST = route(save, (chief, input) => ({
  displaced: saveDraft(chief, input),
  ...draftsSince(chief, input.seen),
}));
