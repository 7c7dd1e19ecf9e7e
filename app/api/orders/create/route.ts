import { z } from "zod";
import { createOrder, inOneAct } from "@/lib/changes";
import { content, route } from "@/lib/http";
import { projectNamed } from "@/lib/projects";

export const POST = route(content.extend({ project: z.string(), title: z.string() }), (chief, draft) => {
  const project = projectNamed(chief.config(), chief.home, draft.project);
  let id = "";
  const batch = inOneAct(chief, chief.actor, (act) => {
    id = createOrder(chief, act, { ...draft, project, origin: "the dashboard" }).id;
  });
  return { batch, id };
});
