import { z } from "zod";
import { route } from "@/lib/http/route";
import { inOneAct } from "@/lib/orders/change";
import { createOrder } from "@/lib/orders/create";
import { projectNamed } from "@/lib/projects/find";

export const POST = route(z.object({ project: z.string(), title: z.string(), body: z.string() }), (chief, input) => {
  const project = projectNamed(chief.config(), chief.home, input.project);
  let id = "";
  inOneAct(chief, "owner", (act) => {
    id = createOrder(chief, act, { ...input, project, art: "autonomous", origin: "the guided set-up" }).id;
  });
  return id;
});
