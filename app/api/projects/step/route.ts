import { z } from "zod";
import { queueNextStep } from "@/lib/changes";
import { route } from "@/lib/http";

export const POST = route(z.object({ project: z.string(), step: z.string() }), (chief, { project, step }) =>
  queueNextStep(chief, project, step),
);
