import { z } from "zod";
import { route } from "@/lib/http";
import { readSettings } from "@/lib/views";

export const GET = route(z.object({ project: z.string().optional() }), (chief, { project }) =>
  readSettings(chief, project),
);
