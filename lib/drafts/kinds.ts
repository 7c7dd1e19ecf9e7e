import * as z from "zod";
import { ChiefError } from "@/lib/errors";

const MAX_CHARACTERS = 1_000_000;

const text = z.string();
const comment = z.object({ file: text, line: z.int(), removed: z.boolean(), code: text, text });
const account = z.record(text, z.union([text, z.number()]));
const channels = z.object({ gap: text, quiet: text, channels: z.array(account), mail: account.nullable() });

const SCHEMAS = new Map<string, z.ZodType>([
  ["answer", text],
  ["follow-up", text],
  ["comments", z.record(text, comment)],
  ["message", text],
  ["note", text],
  ["settings", z.record(text, z.object({ was: text, value: text }))],
  ["config-file", z.object({ text, hash: text })],
  ["channels", z.object({ seen: channels, wanted: channels })],
  ["displaced", text],
]);

/** A key is a kind and, after a colon, what the draft is about. */
export function splitKey(key: string): { kind: string; subject: string } {
  const [kind = "", ...rest] = key.split(":");
  return { kind, subject: rest.join(":") };
}

export function checkDraft(key: string, value: unknown): unknown {
  const parsed = SCHEMAS.get(splitKey(key).kind)?.nullable().safeParse(value);
  if (!parsed?.success)
    throw new ChiefError("invalid", "Chief cannot keep this draft. Copy your text, then reload the page.");
  if (JSON.stringify(value).length > MAX_CHARACTERS)
    throw new ChiefError("invalid", `A draft holds at most ${MAX_CHARACTERS} characters. Shorten this one to keep it.`);
  return parsed.data;
}
