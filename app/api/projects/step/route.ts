import { z } from "zod";
import { queueStep } from "@/lib/changes";
import { route } from "@/lib/http";

export const POST = route(z.object({ project: z.string(), step: z.string() }), (chief, { project, step }) =>
  queueStep(chief, project, step),
);
