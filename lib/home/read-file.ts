import { closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { ChiefError, errorCode, messageOf } from "@/lib/errors";

/** Reads a UTF-8 file of at most `maxBytes`, or says why it cannot. */
export function readTextFile(path: string, maxBytes: number): string {
  let fd: number | undefined;
  try {
    // Without O_NONBLOCK, opening a named pipe waits for a writer for ever.
    fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const stat = fstatSync(fd);
    if (stat.isDirectory()) throw new ChiefError("invalid", `${path} is a folder. Name a file in it.`);
    if (!stat.isFile()) throw new ChiefError("invalid", `${path} is a pipe or a device. Save its text to a file.`);
    checkFileSize(path, stat.size, maxBytes);
    return decodeText(readFileSync(fd), path);
  } catch (error) {
    throw explain(error, path);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

export function checkFileSize(name: string, bytes: number, maxBytes: number): void {
  if (bytes <= maxBytes) return;
  throw new ChiefError("invalid", `${name} is too large: ${size(bytes)}, and the limit is ${size(maxBytes)}.`);
}

export function decodeText(bytes: Uint8Array, name: string): string {
  if (bytes.includes(0)) {
    throw new ChiefError("invalid", `${name} is a binary file, or text in UTF-16. Save it as plain text in UTF-8.`);
  }
  return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
}

function size(bytes: number): string {
  if (bytes < 1024) return `${bytes} bytes`;
  const [unit, name] = bytes < 1024 ** 2 ? [1024, "KB"] : [1024 ** 2, "MB"];
  // Rounded up, so that a file just over the limit does not show the limit's own size.
  return `${Math.ceil((bytes / unit) * 10) / 10} ${name}`;
}

function explain(error: unknown, path: string): ChiefError {
  if (error instanceof ChiefError) return error;
  switch (errorCode(error)) {
    case "ENOENT":
    case "ENOTDIR":
      return new ChiefError("not-found", `${path} does not exist. Check the path.`);
    case "EACCES":
    case "EPERM":
      return new ChiefError("invalid", `Chief has no permission to read ${path}. Check the file's access rights.`);
    case "ERR_ENCODING_INVALID_ENCODED_DATA":
      return new ChiefError("invalid", `${path} is not text in UTF-8. Save it with the encoding UTF-8.`);
    default:
      return new ChiefError("invalid", `${path} could not be read: ${messageOf(error)}`);
  }
}
