import { z } from "zod";
import { route } from "@/lib/http/route";
import { readTrend } from "@/lib/views/trend";

export const GET = route(z.object({ project: z.string().optional() }), (chief, { project }) =>
  readTrend(chief, project),
);
