import { z } from "zod";
import { request } from "@/lib/dispatch/requests";
import { route } from "@/lib/http/route";
import { projectNamed } from "@/lib/projects/find";

export const POST = route(
  z.object({ project: z.string() }),
  (chief, { project }) => request(chief, "rehearse", projectNamed(chief.config(), chief.home, project)),
  202,
);
