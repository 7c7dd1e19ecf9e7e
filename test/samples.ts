import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./scratch";

export const sample = (name) => readFileSync(join(ROOT, "test/fixtures/samples", name), "utf8");

/** Ways in which the same text reaches the disk. Each must read like the clean one. */
export const SAVED_AS = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "bare CR": (text) => text.replaceAll("\n", "\r"),
  "a BOM": (text) => `\uFEFF${text}`,
  "trailing spaces": (text) => text.replaceAll("\n", " \t\n"),
  "leading empty lines": (text) => `\n\n${text}`,
  "no last line end": (text) => text.trimEnd(),
  "colour codes": (text) => text.replace(/^.+$/gm, "\u001B[32m$&\u001B[0m"),
  "decomposed accents": (text) => text.normalize("NFD"),
};
