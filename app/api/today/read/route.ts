import { z } from "zod";
import { route } from "@/lib/http";
import { markDigest } from "@/lib/views";

export const POST = route(
  z.object({ changes: z.array(z.object({ run: z.number().int(), live: z.boolean() })).max(1000), read: z.boolean() }),
  (chief, { changes, read }) => markDigest(chief, changes, read),
);
