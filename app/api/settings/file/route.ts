import { z } from "zod";
import { saveConfigText } from "@/lib/config";
import { route } from "@/lib/http";
import { changeSettings } from "@/lib/settings";

export const POST = route(z.object({ text: z.string(), hash: z.string() }), (chief, { text, hash }) =>
  changeSettings(chief, () => saveConfigText(chief.home, text, hash)),
);
