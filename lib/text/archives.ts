/** `other` is one that Chief cannot unpack, such as xz or 7z. */
export type ArchiveKind = "gzip" | "brotli" | "zip" | "tar" | "other";

/** This much of a file's start tells its kind, unless that shows only at its end. */
export const SIGNATURE_BYTES = 265;

const OTHER_SIGNATURES = Object.values({
  xz: "fd377a585a00",
  bzip2: "425a683[1-9]314159265359",
  "7z": "377abcaf271c",
  rar: "526172211a07",
  zstd: "28b52ffd",
  lz4: "04224d18",
  lzip: "4c5a495001",
  lzop: "894c5a4f00",
  compress: "1f9d90",
  cab: "4d53434600000000",
  deb: "213c617263683e0a64656269616e",
  rpm: "edabeedb",
  xar: "78617221001c",
  squashfs: "68737173.{48}0400",
  "split zip": "504b0708",
  "git pack": "5041434b0000000[23]",
  "git bundle": "2320763[23]206769742062756e646c650a",
});
const OTHER_PATTERN = new RegExp(`^(${OTHER_SIGNATURES.join("|")})`);

const ENCRYPTED_ARCHIVE = /\.(tar|t[gx]z|tbz2?|gz|xz|bz2|zst|zip|7z)\.(gpg|pgp|age|enc)$/i;

/** A few kinds have no signature, and go by the file's `name`. */
export function archiveKind(file: Buffer, name = ""): ArchiveKind | null {
  if (/^7573746172(00|202000)/.test(file.toString("hex", 257, SIGNATURE_BYTES))) return "tar";
  const start = file.toString("hex", 0, 32);
  if (start.startsWith("1f8b08")) return "gzip";
  if (start.startsWith("504b0304")) return "zip";
  if (OTHER_PATTERN.test(start) || ENCRYPTED_ARCHIVE.test(name) || isDiskImage(file)) return "other";
  // One that starts with a program, as a jar or an installer may.
  if (zipDirectory(file)) return "zip";
  if (!/\.(br|lzma|zz)$/i.test(name) || !file.toString("utf8", 0, SIGNATURE_BYTES).includes("\ufffd")) return null;
  return /\.br$/i.test(name) ? "brotli" : "other";
}

const isDiskImage = (file: Buffer) =>
  file.length > 512 && file.toString("hex", file.length - 512, file.length - 504) === "6b6f6c7900000004";

const END_BYTES = 22;

/** Where the list of a zip's files starts, and where the zip itself says that it does. */
export function zipDirectory(file: Buffer): { start: number; stated: number } | null {
  const from = Math.max(0, file.length - END_BYTES - 0xffff);
  const end = from + file.subarray(from).lastIndexOf("PK\x05\x06");
  if (end < from || end + END_BYTES > file.length) return null;
  if (end + END_BYTES + file.readUInt16LE(end + 20) !== file.length) return null;
  return { start: end - file.readUInt32LE(end + 12), stated: file.readUInt32LE(end + 16) };
}
