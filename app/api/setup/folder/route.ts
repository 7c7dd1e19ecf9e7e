import { z } from "zod";
import { route } from "@/lib/http/route";
import { addFolder } from "@/lib/setup/folders";

export const POST = route(z.object({ folder: z.string().max(4096) }), (chief, { folder }) => addFolder(chief, folder));
