import { z } from "zod";
import { route } from "@/lib/http";
import { setPaused } from "@/lib/store";

/** Resuming may ship what waits, so it is one of the actions that can be undone. */
export const POST = route(z.object({ paused: z.literal(true) }), (chief) => setPaused(chief, true));
