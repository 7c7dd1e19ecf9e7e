import { z } from "zod";
import { content } from "@/lib/http/order-input";
import { route } from "@/lib/http/route";
import { inOneAct } from "@/lib/orders/change";
import { createOrder } from "@/lib/orders/create";
import { projectNamed } from "@/lib/projects/find";

export const POST = route(content.extend({ project: z.string(), title: z.string() }), (chief, draft) => {
  const project = projectNamed(chief.config(), chief.home, draft.project);
  let id = "";
  const batch = inOneAct(chief, "owner", (act) => {
    id = createOrder(chief, act, { ...draft, project, origin: "the dashboard" }).id;
  });
  return { batch, id };
});
