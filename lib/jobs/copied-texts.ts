import { closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join, relative } from "node:path";

const MAX_BYTES = 256 * 1024;
const MAX_FILES = 100;
/** Of a line that is longer than a piece, so that no value is only seen cut in two. */
const OVERLAP = 8192;
/** Installed packages hold no secret of the owner's, and their paths would be masked in every log. */
const PACKAGES = /\/(node_modules|\.?venv)\/?$/;
const FOR_SECRETS = /(^|[/.])env\b|secret|token|passw|cred|auth|(\b|_)keys?(\b|_)|\.pem$|(^|\/)id_/i;

function filesIn(folder: string): string[] {
  if (PACKAGES.test(folder)) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? filesIn(path) : entry.isFile() ? [path] : [];
  });
}

/** The files of a `copy` entry. `settings` are few and small enough to be read for every job; the rest is `bulk`. */
export function copiedFiles(path: string): { settings: string[]; bulk: string[] } {
  const stats = statSync(path, { throwIfNoEntry: false });
  const files = stats?.isFile() ? [path] : stats?.isDirectory() ? filesIn(path) : [];
  const likely = new Set(files.filter((file) => FOR_SECRETS.test(relative(path, file))));
  const [settings, bulk]: [string[], string[]] = [[], []];
  for (const file of new Set([...likely, ...files])) {
    const size = statSync(file, { throwIfNoEntry: false })?.size;
    if (size === undefined) continue;
    (settings.length < MAX_FILES && size <= MAX_BYTES ? settings : bulk).push(file);
  }
  return { settings, bulk };
}

/** A text file of any size, in pieces that end with a line. A binary file has none. */
export function* piecesOf(file: string): Generator<string> {
  const [descriptor, buffer] = [openSync(file, "r"), Buffer.allocUnsafe(MAX_BYTES)];
  try {
    for (let at = 0; ; ) {
      const piece = buffer.subarray(0, readSync(descriptor, buffer, 0, MAX_BYTES, at));
      if (at === 0 && piece.includes(0)) return;
      const linesEnd = piece.length < MAX_BYTES ? 0 : piece.lastIndexOf("\n") + 1;
      yield piece.toString("utf8", 0, linesEnd || piece.length);
      if (piece.length < MAX_BYTES) return;
      at += linesEnd || MAX_BYTES - OVERLAP;
    }
  } finally {
    closeSync(descriptor);
  }
}
