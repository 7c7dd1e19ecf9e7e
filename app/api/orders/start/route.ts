import { z } from "zod";
import { seenTarget } from "@/lib/http/order-input";
import { route } from "@/lib/http/route";
import { getOrder } from "@/lib/orders/find";
import { scannedProject } from "@/lib/projects/list";
import { scanProjects } from "@/lib/projects/scan";
import { startNow } from "@/lib/runs/start-now";

export const POST = route(seenTarget.extend({ plan: z.boolean() }), async (chief, { plan, ...target }) => {
  const { project } = getOrder(chief, target.id);
  if (!scannedProject(chief, project)) await scanProjects(chief, (name) => name === project);
  return { run: startNow(chief, target, plan ? "planned" : undefined).id };
});
