import { z } from "zod";
import { route } from "@/lib/http";
import { readHistory } from "@/lib/views";

export const GET = route(z.object({ id: z.string() }), (chief, { id }) => readHistory(chief, id));
