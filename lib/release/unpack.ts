import { gunzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import { archiveKind } from "@/lib/text";

/** A text that a file holds. `packed`: it is not there as it reads. */
export interface FileText {
  text: string;
  packed: boolean;
}

const MAX_UNPACKED = 128 * 2 ** 20;
const MAX_DEPTH = 4;

/** The texts in a file: its own, those in a zip, gzip or tar archive, and what base64 hides. */
export function* textsIn(bytes: Buffer, onUnread: () => void): Generator<FileText> {
  let left = MAX_UNPACKED;
  const fits = (size: number) => {
    if (size > left) throw new RangeError("The archive is too large.");
    left -= size;
    return true;
  };
  const unpack = (file: Buffer, depth: number): Uint8Array[] | null => {
    const kind = archiveKind(file);
    if (!kind || kind === "tar") return null;
    try {
      if (depth < MAX_DEPTH && kind === "gzip")
        return [gunzipSync(file, { maxOutputLength: left })].filter(({ length }) => fits(length));
      if (depth < MAX_DEPTH && kind === "zip")
        return Object.values(unzipSync(file, { filter: ({ originalSize }) => fits(originalSize) }));
    } catch {
      // Too large, encrypted or damaged. The other kinds, such as xz and 7z, are not read either.
    }
    onUnread();
    return null;
  };

  const pending = [{ file: bytes, depth: 0 }];
  for (const { file, depth } of pending) {
    const inner = unpack(file, depth);
    for (const { buffer, byteOffset, length } of inner ?? [])
      pending.push({ file: Buffer.from(buffer, byteOffset, length), depth: depth + 1 });
    if (inner) continue;
    // A tar file's other members are legible as they are.
    for (const member of tarMembers(file, onUnread))
      if ((archiveKind(member) ?? "tar") !== "tar") pending.push({ file: member, depth: depth + 1 });
    const isBinary = file.includes(0);
    const text = isBinary ? stringsOf(file) : file.toString();
    yield { text, packed: depth > 0 || isBinary };
    const decoded = decodeBase64(text);
    if (decoded) yield { text: decoded, packed: true };
  }
}

const TAR_BLOCK = 512;

/** The files in a tar file, and in the tar files that it holds. Nothing for any other file. */
function* tarMembers(file: Buffer, onUnread: () => void): Generator<Buffer> {
  // Each block is tried as a header, which finds those of an inner tar file too.
  if (archiveKind(file) !== "tar") return;
  for (let at = 0; at + TAR_BLOCK <= file.length; at += TAR_BLOCK) {
    if (archiveKind(file.subarray(at)) !== "tar") continue;
    const size = Number.parseInt(file.toString("latin1", at + 124, at + 136), 8);
    const start = at + TAR_BLOCK;
    if (!(start + size <= file.length)) onUnread();
    if (size > 0) yield file.subarray(start, start + size);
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
