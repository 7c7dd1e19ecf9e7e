/** `other` is one that Chief cannot unpack, such as xz or 7z. */
export type ArchiveKind = "gzip" | "zip" | "tar" | "other";

/** This much of a file's start tells its kind. */
export const SIGNATURE_BYTES = 265;

export function archiveKind(file: Buffer): ArchiveKind | null {
  if (/^7573746172(00|202000)/.test(file.toString("hex", 257, SIGNATURE_BYTES))) return "tar";
  const start = file.toString("hex", 0, 4);
  if (start.startsWith("1f8b08")) return "gzip";
  if (start === "504b0304") return "zip";
  return /^(377abcaf|fd377a58|425a683|28b52ffd|52617221)/.test(start) ? "other" : null;
}
