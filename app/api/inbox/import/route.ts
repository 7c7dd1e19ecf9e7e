import { z } from "zod";
import { clearDraftIf } from "@/lib/drafts";
import { noInput, route } from "@/lib/http";
import { importInput, importPreviewed, importSources } from "@/lib/intake";
import { draftKey } from "@/lib/types";

export const GET = route(noInput, importSources);

const places = z.array(z.number().int()).default([]);

export const POST = route(
  importInput.extend({ seen: z.string(), leave: places, take: places }),
  async (chief, input) => {
    const imported = await importPreviewed(chief, input, input.seen, input);
    clearDraftIf(chief, draftKey.import, (pasted) => "text" in input.source && input.source.text === pasted);
    return imported;
  },
);
