import { brotliCompressSync, gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { packTar } from "modern-tar";
import { expect, test } from "vitest";
import { textsIn } from "./unpack";

const TEXT = Array.from({ length: 40 }, (_, n) => `line ${n * n} of some text`).join("\n");
const XZ = Buffer.from("fd377a585a00", "hex");

const zip = (files, level: 0 | 6 = 6) => Buffer.from(zipSync(files, { level }));
const tar = async (name, body) => Buffer.from(await packTar([{ header: { name, size: body.length }, body }]));

/** Only the last file has the flag, as in a zip that begins with a folder. */
function encryptedZip() {
  const file = zip({ "first.txt": Buffer.from(TEXT), "last.txt": Buffer.from("not as it reads") }, 0);
  file[file.lastIndexOf("PK\x01\x02") + 8] |= 1;
  return file;
}

function zipWithOneNameTwice() {
  const file = zip({ "one.txt": Buffer.from(TEXT), "two.txt": Buffer.from("newer") });
  return Buffer.from(file.toString("latin1").replaceAll("two.txt", "one.txt"), "latin1");
}

async function read(file, name = "") {
  let [unread, all] = [0, ""];
  for await (const { text } of textsIn(file, () => unread++, name)) all += `${text}\n`;
  return { unread, all };
}

test.each([
  ["unpacks to more than the limit", () => gzipSync(Buffer.alloc(129 * 2 ** 20), { level: 1 })],
  ["is cut off", () => gzipSync("some text ".repeat(100)).subarray(0, 20)],
  ["is a tar file that is cut off", async () => (await tar("a.txt", TEXT)).subarray(0, 600)],
  ["is nested too deeply", () => gzipSync(gzipSync(gzipSync(gzipSync(gzipSync("some text")))))],
  ["is of another kind", () => XZ],
  ["is in bzip2", () => Buffer.from("425a6839314159265359", "hex")],
  ["is in 7z", () => Buffer.from("377abcaf271c0004", "hex")],
  ["lies in a readable one", async () => gzipSync(await tar("inner.xz", XZ))],
  ["is in base64", () => Buffer.from(`data: ${Buffer.concat([XZ, gzipSync(TEXT)]).toString("base64")}\n`)],
  ["has an encrypted file", encryptedZip],
  ["is encrypted as a whole", () => zip({ "backup.tar.gz.gpg": Buffer.from("8c0d04090302", "hex") })],
  ["is the last part of a huge one", () => zip({ "a.txt": Buffer.from(TEXT) }).subarray(50)],
])("an archive that %s is reported as unread", async (_, archive) => {
  expect((await read(await archive())).unread).toBe(1);
});

test.each([
  ["site.tar", () => tar("inner.tar", Buffer.from(TEXT))],
  ["site.tgz", async () => gzipSync(await tar("a.zip", zip({ "a.txt": Buffer.from(TEXT) })))],
  ["appended.zip", zipWithOneNameTwice],
  ["app.js.br", () => brotliCompressSync(TEXT)],
  ["app.jar", () => Buffer.concat([Buffer.from("#!/bin/sh\n"), zip({ "a.txt": Buffer.from(TEXT) })])],
  ["ci.yaml", () => Buffer.from(`files: ${gzipSync(TEXT).toString("base64")}\n`)],
  ["windows.txt", () => Buffer.from(`${" ".repeat(4000)}${TEXT}`, "utf16le")],
  ["messages.br", () => Buffer.from(TEXT)],
  ["notes.txt", () => Buffer.from(`BZh9 ${"x".repeat(251)}mustard\n${TEXT}`)],
])("%s is read whole", async (name, file) => {
  expect(await read(await file(), name)).toEqual({ unread: 0, all: expect.stringContaining(TEXT) });
});
