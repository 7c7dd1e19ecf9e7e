import { z } from "zod";
import { route } from "@/lib/http";
import { readRelease } from "@/lib/views";

export const GET = route(z.object({ release: z.coerce.number<number>().int() }), (chief, { release }) =>
  readRelease(chief, release),
);
