import { z } from "zod";
import { setPaused } from "@/lib/dispatch/pause";
import { route } from "@/lib/http/route";

export const POST = route(z.object({ paused: z.boolean() }), (chief, { paused }) => setPaused(chief, paused));
