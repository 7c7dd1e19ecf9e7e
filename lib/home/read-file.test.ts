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
  bigEndian: Buffer.from("\uFEFFCafé 🙂", "utf16le").swap16(),
  replaced: "Caf\uFFFD",
  cut: Buffer.from("\uFEFFCafé", "utf16le").subarray(0, -1),
  unmarked: Buffer.from("Tea", "utf16le"),
  utf32: Buffer.from([0xff, 0xfe, 0, 0, 0x41, 0, 0, 0]),
  latin: Buffer.from("Café au lait", "latin1"),
});
execFileSync("mkfifo", [join(scratch.dir, "pipe")]);
const read = (name) => readTextFile(join(scratch.dir, name), 2048);

test("reads UTF-8 without its BOM, up to the limit", () => {
  expect(read("bom")).toBe("Café");
  expect(read("full")).toHaveLength(2048);
});

test("reads UTF-16 by its BOM, and a replacement character that the file itself has", () => {
  expect(["wide", "bigEndian", "replaced"].map(read)).toEqual(["Café", "Café 🙂", "Caf\uFFFD"]);
});

test.each([
  ["missing", "does not exist"],
  ["owner", "is a folder"],
  ["pipe", "is a pipe"],
  ["large", "too large: 2.1 KB, and the limit is 2 KB"],
  ["cut", "not text in UTF-16LE. Save it as plain text in UTF-8"],
  ["unmarked", "UTF-16 without a byte-order mark"],
  ["utf32", "UTF-32"],
  ["latin", "not text in UTF-8"],
])("%s: names the file and the cause", (name, cause) => {
  expect(() => read(name)).toThrow(cause);
  expect(() => read(name)).toThrow(join(scratch.dir, name));
});
