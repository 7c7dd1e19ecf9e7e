import { z } from "zod";
import { route } from "@/lib/http";
import { readStatusText } from "@/lib/projects";

export const GET = route(z.object({ project: z.string() }), (chief, { project }) => ({
  text: readStatusText(chief, project),
}));
