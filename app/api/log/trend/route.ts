import { z } from "zod";
import { route } from "@/lib/http";
import { readTrend } from "@/lib/views";

export const GET = route(z.object({ project: z.string().optional() }), (chief, { project }) =>
  readTrend(chief, project),
);
