import { z } from "zod";
import { route } from "@/lib/http";
import { addFolder } from "@/lib/setup";

export const POST = route(z.object({ folder: z.string().max(4096) }), (chief, { folder }) => addFolder(chief, folder));
