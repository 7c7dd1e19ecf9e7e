import { z } from "zod";
import { noInput, route } from "@/lib/http";
import { channelSettings, readChannelSettings, saveChannelSettings } from "@/lib/notify";

export const GET = route(noInput, (chief) => readChannelSettings(chief.home));

export const POST = route(z.object({ seen: channelSettings, wanted: channelSettings }), (chief, { seen, wanted }) =>
  saveChannelSettings(chief.home, seen, wanted),
);
