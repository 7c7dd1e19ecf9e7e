import { z } from "zod";
import { sameDraft } from "@/lib/display";
import { clearDraftIf } from "@/lib/drafts";
import { noInput, route } from "@/lib/http";
import { channelSettings, readChannelSettings, saveChannelSettings } from "@/lib/notify";
import { draftKey } from "@/lib/types";

export const GET = route(noInput, (chief) => readChannelSettings(chief.home));

export const POST = route(z.object({ seen: channelSettings, wanted: channelSettings }), (chief, { seen, wanted }) => {
  const saved = saveChannelSettings(chief.home, seen, wanted);
  clearDraftIf(chief, draftKey.channels, (draft) => sameDraft(draft.wanted, wanted));
  return saved;
});
