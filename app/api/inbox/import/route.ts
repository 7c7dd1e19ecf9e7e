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
    const pasted = "text" in input.source ? input.source.text : null;
    for (const key of [draftKey.import(), draftKey.import(input.project)])
      clearDraftIf(chief, key, ({ text, project }) => (text ? text === pasted : project === input.project));
    return imported;
  },
);
