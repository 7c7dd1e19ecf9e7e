import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { makeScratch } from "@/test/scratch";
import { readTextFile } from "./read-file";

const scratch = makeScratch();
afterAll(scratch.remove);
scratch.write(scratch.dir, {
  bom: "\uFEFFCafé",
  full: "x".repeat(2048),
  large: "x".repeat(2049),
  wide: Buffer.from("\uFEFFCafé", "utf16le"),
  latin: Buffer.from("Café au lait", "latin1"),
});
execFileSync("mkfifo", [join(scratch.dir, "pipe")]);
const read = (name) => readTextFile(join(scratch.dir, name), 2048);

test("reads UTF-8 without its BOM, up to the limit", () => {
  expect(read("bom")).toBe("Café");
  expect(read("full")).toHaveLength(2048);
});

test.each([
  ["missing", "does not exist"],
  ["owner", "is a folder"],
  ["pipe", "is a pipe"],
  ["large", "too large: 2.1 KB, and the limit is 2 KB"],
  ["wide", "UTF-16. Save it as plain text in UTF-8"],
  ["latin", "not text in UTF-8"],
])("%s: names the file and the cause", (name, cause) => {
  expect(() => read(name)).toThrow(cause);
  expect(() => read(name)).toThrow(join(scratch.dir, name));
});
