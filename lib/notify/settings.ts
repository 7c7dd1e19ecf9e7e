import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { type ConfigChange, editConfig, readConfigText, readDocument, toData } from "@/lib/config";
import { ChiefError } from "@/lib/errors";
import type { Home } from "@/lib/home";

const keys = z.record(z.string(), z.union([z.string(), z.number()]));

/** The notification and mail settings as they are written. An empty text stands for the default. */
export const channelSettings = z.object({
  gap: z.coerce.string<string>().default(""),
  quiet: z.string().default(""),
  channels: z.array(keys).default([{ type: "desktop" }]),
  mail: keys.nullable().default(null),
});

export type ChannelSettings = z.infer<typeof channelSettings>;

export function readChannelSettings(home: Home): ChannelSettings {
  const { notify, mail } = toData(readDocument(readConfigText(home).text)) as { notify?: object; mail?: object };
  // Through JSON, which drops the keys that have no value.
  const { data } = channelSettings.safeParse(JSON.parse(JSON.stringify({ ...notify, mail })));
  if (!data) throw new ChiefError("config", "The notify or mail settings cannot be read. Fix them in config.yaml.");
  return data;
}

/** Saves what differs between `seen` and `wanted`, unless the file no longer says `seen`. */
export function saveChannelSettings(home: Home, seen: ChannelSettings, wanted: ChannelSettings): ChannelSettings {
  if (!isDeepStrictEqual(readChannelSettings(home), seen)) {
    throw new ChiefError("stale", "These settings have changed since you opened them, so nothing was saved.");
  }
  const change = (path: string[], before: unknown, value: unknown): ConfigChange[] =>
    isDeepStrictEqual(before, value) ? [] : [{ path, value: value === "" || value === null ? undefined : value }];
  editConfig(home, [
    ...(["gap", "quiet", "channels"] as const).flatMap((key) => change(["notify", key], seen[key], wanted[key])),
    ...change(["mail"], seen.mail, wanted.mail),
  ]);
  return readChannelSettings(home);
}
