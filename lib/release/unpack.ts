import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { type UnzipFileInfo, unzipSync } from "fflate";
import { unpackTar } from "modern-tar";
import { archiveKind, zipDirectory } from "@/lib/text";

/** A text that a file holds. `packed`: it is not there as it reads. */
export interface FileText {
  text: string;
  packed: boolean;
}

const MAX_UNPACKED = 128 * 2 ** 20;
const MAX_DEPTH = 4;
const MAX_VERSIONS = 200;
const ZIP64_END_BYTES = 76;
/** Longer than a checksum, which may begin like an archive by chance. */
const SHORTEST_ENCODED = 65;

type Member = [name: string, content: Uint8Array];

/** The texts in a file: its own, those in an archive, and what base64 hides. `onUnread` hears of each archive that stays shut. */
export async function* textsIn(bytes: Buffer, onUnread: () => void, path = ""): AsyncGenerator<FileText> {
  let left = MAX_UNPACKED;
  const fits = (size: number) => {
    if (size > left) throw new RangeError("The archive is too large.");
    left -= size;
    return true;
  };
  const unpack = async (file: Buffer, name: string, depth: number): Promise<Member[] | null> => {
    const kind = archiveKind(file, name);
    if (!kind) return [];
    if (kind === "other" || depth > (kind === "tar" ? MAX_DEPTH : MAX_DEPTH - 1)) return null;
    if (kind === "zip") return unzip(file, fits);
    if (kind === "tar")
      return (await unpackTar(file, { strict: true })).map(({ header, data }) => [header.name, data ?? Buffer.of()]);
    const content = (kind === "gzip" ? gunzipSync : brotliDecompressSync)(file, { maxOutputLength: left });
    fits(content.length);
    return [[name.replace(/\.\w+$/, ""), content]];
  };

  const pending = [{ file: bytes, name: path, depth: 0 }];
  for (const { file, name, depth } of pending) {
    // What throws is too large or damaged.
    const members = await unpack(file, name, depth).catch(() => null);
    if (!members) onUnread();
    for (const [inner, { buffer, byteOffset, length }] of members ?? [])
      pending.push({ file: Buffer.from(buffer, byteOffset, length), name: inner, depth: depth + 1 });
    // An archive's own text has the names of its files.
    const isBinary = file.includes(0);
    const text = isBinary ? stringsOf(file) : file.toString();
    yield { text, packed: depth > 0 || isBinary };
    const runs = decodeBase64(text);
    const decoded = runs.filter((run) => /^[\t\n\r -~]{8}/.test(run.toString("latin1", 0, 8))).join("\n");
    if (decoded) yield { text: decoded, packed: true };
    for (const run of members?.length ? [] : runs)
      if (run.length >= SHORTEST_ENCODED && archiveKind(run)) pending.push({ file: run, name: "", depth: depth + 1 });
  }
}

/** Null if a file in it is encrypted, which fflate does not notice. */
function unzip(file: Buffer, fits: (size: number) => boolean): Member[] | null {
  const { start = 0, stated = 0 } = zipDirectory(file) ?? {};
  const nextEntry = (from: number) => file.indexOf("PK\x01\x02", from);
  for (let at = nextEntry(Math.max(0, start - ZIP64_END_BYTES)); at >= 0; at = nextEntry(at + 4))
    if (file.readUInt16LE(at + 8) & 1) return null;
  // Offsets count from the zip's own start where a program was put before it.
  const skip = file.toString("latin1", 0, 2) === "PK" ? 0 : start - stated;
  if (skip < 0) return null;
  // A zip that was appended to keeps the old file under the same name, and fflate returns one file for each name.
  const members: Member[][] = [];
  for (let version = 0, versions = 1; version < versions; version++) {
    const counts = new Map<string, number>();
    const filter = ({ name, originalSize }: UnzipFileInfo) => {
      const earlier = counts.get(name) ?? 0;
      counts.set(name, earlier + 1);
      versions = Math.max(versions, earlier + 1);
      return earlier === version && fits(originalSize);
    };
    members.push(Object.entries(unzipSync(file.subarray(skip), { filter })));
    if (versions > MAX_VERSIONS) return null;
  }
  return members.flat();
}

/** What is legible in a binary file, such as a database or a text in UTF-16. */
function stringsOf(file: Buffer): string {
  const text = file.toString("latin1");
  // In pieces, as one long match would overflow the stack.
  const [first, next] = [/(?:[\t\n\r -~]\0?){8,4096}/g, /(?:[\t\n\r -~]\0?){1,4096}/y];
  const runs: string[] = [];
  for (let run = first.exec(text); run; run = first.exec(text)) {
    next.lastIndex = first.lastIndex;
    while (next.test(text)) first.lastIndex = next.lastIndex;
    runs.push(text.slice(run.index, first.lastIndex).replaceAll("\0", ""));
  }
  return runs.join("\n");
}

function decodeBase64(text: string): Buffer[] {
  const unwrapped = text.replace(/\r?\n(?<=[A-Za-z0-9+/]{60}\r?\n)[ \t]*/g, "");
  return (unwrapped.match(/[A-Za-z0-9+/]{11,}/g) ?? []).map((run) => Buffer.from(run, "base64"));
}
