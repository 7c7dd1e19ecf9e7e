import { z } from "zod";
import { noInput, route } from "@/lib/http/route";
import { channelSettings, readChannelSettings, saveChannelSettings } from "@/lib/notify/settings";

export const GET = route(noInput, (chief) => readChannelSettings(chief.home));

export const POST = route(z.object({ seen: channelSettings, wanted: channelSettings }), (chief, { seen, wanted }) =>
  saveChannelSettings(chief.home, seen, wanted),
);
