import { z } from "zod";
import { route } from "@/lib/http/route";
import { readSetup } from "@/lib/views/setup";

export const GET = route(z.object({ order: z.string().optional() }), (chief, { order }) => readSetup(chief, order));
