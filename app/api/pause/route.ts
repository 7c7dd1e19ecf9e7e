import { z } from "zod";
import { route } from "@/lib/http";
import { setPaused } from "@/lib/store";

export const POST = route(z.object({ paused: z.boolean() }), (chief, { paused }) => setPaused(chief, paused));
