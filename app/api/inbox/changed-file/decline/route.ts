import { z } from "zod";
import { declineOffers } from "@/lib/changes";
import { route } from "@/lib/http";

export const POST = route(
  z.object({ project: z.string(), file: z.string(), keys: z.array(z.string()) }),
  (chief, { project, file, keys }) => declineOffers(chief, project, file, keys),
);
