import { z } from "zod";
import { noInput, route } from "@/lib/http";
import { importInput, importPreviewed, importSources } from "@/lib/intake";

export const GET = route(noInput, importSources);

const places = z.array(z.number().int()).default([]);

export const POST = route(importInput.extend({ seen: z.string(), leave: places, take: places }), (chief, input) =>
  importPreviewed(chief, input, input.seen, input),
);
