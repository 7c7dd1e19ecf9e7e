import { z } from "zod";
import { closeTickedOrders } from "@/lib/changes";
import { route } from "@/lib/http";

export const POST = route(
  z.object({ project: z.string(), file: z.string(), ids: z.array(z.string()) }),
  (chief, { project, file, ids }) => ({
    batch: closeTickedOrders(chief, project, file, ids),
  }),
);
