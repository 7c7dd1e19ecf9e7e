import { z } from "zod";
import { route } from "@/lib/http/route";
import { readHistory } from "@/lib/views/history";

export const GET = route(z.object({ id: z.string() }), (chief, { id }) => readHistory(chief, id));
