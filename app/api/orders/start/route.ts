import { z } from "zod";
import { startNow } from "@/lib/actions";
import { scanProjects } from "@/lib/changes";
import { route, seenTargetInput } from "@/lib/http";
import { getOrder } from "@/lib/orders";
import { scannedProject } from "@/lib/projects";

export const POST = route(seenTargetInput.extend({ plan: z.boolean() }), async (chief, { plan, ...target }) => {
  const { project } = getOrder(chief, target.id);
  if (!scannedProject(chief, project)) await scanProjects(chief, (name) => name === project);
  return { run: startNow(chief, target, plan ? "planned" : undefined).id };
});
