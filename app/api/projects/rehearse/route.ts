import { z } from "zod";
import { requestDispatch } from "@/lib/dispatch";
import { route } from "@/lib/http";
import { projectNamed } from "@/lib/projects";

export const POST = route(
  z.object({ project: z.string() }),
  (chief, { project }) => requestDispatch(chief, "rehearse", projectNamed(chief.config(), chief.home, project)),
  202,
);
