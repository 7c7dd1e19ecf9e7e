import { z } from "zod";
import { stopTryOut } from "@/lib/actions";
import { route } from "@/lib/http";

export const POST = route(z.object({ run: z.int(), id: z.string() }), (chief, { run, id }) =>
  stopTryOut(chief, run, id),
);
