import { z } from "zod";
import { route } from "@/lib/http";
import { saveFields } from "@/lib/settings";

const edit = z.object({ key: z.string(), was: z.string(), value: z.string() });

export const POST = route(
  z.object({ project: z.string().optional(), edits: z.array(edit).min(1) }),
  (chief, { project, edits }) => saveFields(chief, project, edits),
);
