import * as z from "zod";
import { parseDuration } from "@/lib/text";
import { parseSpan } from "./window";

function parsed<T>(expected: string, parse: (text: string) => T | null) {
  return z.union([z.string(), z.number()], `expected ${expected}`).transform((value, context) => {
    const result = parse(String(value));
    if (result !== null) return result;
    context.addIssue({ code: "custom", message: `expected ${expected}, not "${value}"` });
    return z.NEVER;
  });
}

export const duration = parsed("a duration such as 90s, 30m or 2h", parseDuration);
export const limit = duration.refine((ms) => ms > 0, "expected a duration above zero");

export function spanOr<const Word extends string>(word: Word) {
  return parsed(`a span of time such as "22:00-07:00", or ${word}`, (text) =>
    text.trim().toLowerCase() === word ? word : parseSpan(text),
  );
}

/** YAML 1.2 reads `yes` and `no` as text; people write them as switches. */
export const flag = z.union([z.boolean(), z.stringbool()], "expected true or false");

export const text = z.string("expected text").trim().min(1, "expected text, but it is empty");

/** One value stands for a list of one. */
export function oneOrMany<T extends z.ZodType>(item: T) {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item)).default([]);
}

export const httpUrl = z.url({
  protocol: /^https?$/,
  error: "expected an address that starts with http:// or https://",
});

export const httpsOrigin = parsed("an https address without a path, such as https://mac.example.ts.net", (text) => {
  const url = URL.canParse(text) ? new URL(text) : null;
  return url?.protocol === "https:" && url.href === `${url.origin}/` ? url.origin : null;
});

export const envMap = z
  .record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String))
  .default({});
