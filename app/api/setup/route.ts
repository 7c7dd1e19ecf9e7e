import { z } from "zod";
import { route } from "@/lib/http";
import { readSetup } from "@/lib/views";

export const GET = route(z.object({ order: z.string().optional() }), (chief, { order }) => readSetup(chief, order));
