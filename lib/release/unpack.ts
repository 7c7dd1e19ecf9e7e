import { gunzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import { unpackTar } from "modern-tar";
import { archiveKind } from "@/lib/text";

/** A text that a file holds. `packed`: it is not there as it reads. */
export interface FileText {
  text: string;
  packed: boolean;
}

const MAX_UNPACKED = 128 * 2 ** 20;
const MAX_DEPTH = 4;

/** The texts in a file: its own, those in a zip, gzip or tar archive, and what base64 hides. */
export async function* textsIn(bytes: Buffer, onUnread: () => void): AsyncGenerator<FileText> {
  let left = MAX_UNPACKED;
  const fits = (size: number) => {
    if (size > left) throw new RangeError("The archive is too large.");
    left -= size;
    return true;
  };
  const unpack = async (file: Buffer, depth: number): Promise<Uint8Array[]> => {
    const kind = archiveKind(file);
    if (!kind) return [];
    try {
      if (depth < MAX_DEPTH && kind === "gzip")
        return [gunzipSync(file, { maxOutputLength: left })].filter(({ length }) => fits(length));
      if (depth < MAX_DEPTH && kind === "zip")
        return Object.values(unzipSync(file, { filter: ({ originalSize }) => fits(originalSize) }));
      if (depth <= MAX_DEPTH && kind === "tar")
        return (await unpackTar(file, { strict: true })).flatMap(({ data }) => data ?? []);
    } catch {
      // Too large, encrypted or damaged. The other kinds, such as xz and 7z, are not read either.
    }
    onUnread();
    return [];
  };

  const pending = [{ file: bytes, depth: 0 }];
  for (const { file, depth } of pending) {
    for (const { buffer, byteOffset, length } of await unpack(file, depth))
      pending.push({ file: Buffer.from(buffer, byteOffset, length), depth: depth + 1 });
    // An archive's own text has the names of its files.
    const isBinary = file.includes(0);
    const text = isBinary ? stringsOf(file) : file.toString();
    yield { text, packed: depth > 0 || isBinary };
    const decoded = decodeBase64(text);
    if (decoded) yield { text: decoded, packed: true };
  }
}

/** What is legible in a tar file, a database or a text in UTF-16. */
function stringsOf(file: Buffer): string {
  const legible = file.toString("latin1").match(/(?:[\t\n\r -~]\0?){8,4096}/g) ?? [];
  return legible.map((run) => run.replaceAll("\0", "")).join("\n");
}

function decodeBase64(text: string): string {
  const unwrapped = text.replace(/\r?\n(?<=[A-Za-z0-9+/]{60}\r?\n)[ \t]*/g, "");
  const runs = (unwrapped.match(/[A-Za-z0-9+/]{11,}/g) ?? []).map((run) => Buffer.from(run, "base64").toString());
  return runs.filter((run) => /^[\t\n\r -~]{8}/.test(run)).join("\n");
}
