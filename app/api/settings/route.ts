import { z } from "zod";
import { route } from "@/lib/http/route";
import { readSettings } from "@/lib/views/settings";

export const GET = route(z.object({ project: z.string().optional() }), (chief, { project }) =>
  readSettings(chief, project),
);
