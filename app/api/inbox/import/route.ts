import { z } from "zod";
import { noInput, route } from "@/lib/http";
import { importInput, importPreviewed, importSources } from "@/lib/intake";

export const GET = route(noInput, importSources);

export const POST = route(importInput.extend({ seen: z.string() }), (chief, input) =>
  importPreviewed(chief, input, input.seen),
);
