import { z } from "zod";
import { saveConfigText } from "@/lib/config";
import { clearDraftIf } from "@/lib/drafts";
import { route } from "@/lib/http";
import { changeSettings } from "@/lib/settings";
import { draftKey } from "@/lib/types";

export const POST = route(z.object({ text: z.string(), hash: z.string() }), (chief, { text, hash }) =>
  changeSettings(chief, () => {
    saveConfigText(chief.home, text, hash);
    clearDraftIf(chief, draftKey.configFile, (draft) => draft.text === text.replaceAll("\r\n", "\n"));
  }),
);
