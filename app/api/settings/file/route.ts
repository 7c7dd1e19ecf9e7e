import { z } from "zod";
import { saveConfigText } from "@/lib/config/edit";
import { route } from "@/lib/http/route";
import { changeSettings } from "@/lib/settings/save";

export const POST = route(z.object({ text: z.string(), hash: z.string() }), (chief, { text, hash }) =>
  changeSettings(chief, () => saveConfigText(chief.home, text, hash)),
);
