import { z } from "zod";
import { route } from "@/lib/http/route";
import { queueStep } from "@/lib/projects/next-step";

export const POST = route(z.object({ project: z.string(), step: z.string() }), (chief, { project, step }) =>
  queueStep(chief, project, step),
);
