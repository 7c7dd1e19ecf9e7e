import { z } from "zod";
import { noInput, route } from "@/lib/http/route";
import { importInput, importPreviewed, importSources } from "@/lib/intake/import-preview";

export const GET = route(noInput, importSources);

export const POST = route(importInput.extend({ seen: z.string() }), (chief, input) =>
  importPreviewed(chief, input, input.seen),
);
