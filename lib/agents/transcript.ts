import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import { errorCode } from "@/lib/errors";
import { clip } from "@/lib/text";
import { parseTranscriptLine, type TranscriptEntry } from "./transcript-entries";

export type { TranscriptEntry };

const MAX_BYTES = 1024 * 1024;
const MAX_ENTRIES = 500;
const LONGEST_TEXT = 8000;
const NEWLINE = 10;

async function readFrom(file: string, start: number): Promise<Buffer> {
  try {
    return await buffer(createReadStream(file, { start, end: start + MAX_BYTES - 1 }));
  } catch (error) {
    if (errorCode(error) === "ENOENT") return Buffer.alloc(0);
    throw error;
  }
}

/** Lines of plain output that follow one another become one entry. */
function add(entries: TranscriptEntry[], entry: TranscriptEntry) {
  const text = clip(stripVTControlCharacters(entry.text), LONGEST_TEXT);
  const last = entries.at(-1);
  if (entry.kind === "output" && last?.kind === "output" && last.text.length + text.length < LONGEST_TEXT)
    last.text += `\n${text}`;
  else entries.push({ ...entry, text });
}

/**
 * The next part of a log, which may still be growing or not exist yet. Call again with the `offset` returned; it stays
 * the same once there is nothing new. A line that is still being written is left for the next call.
 */
export async function readTranscript(
  logFile: string,
  offset = 0,
): Promise<{ entries: TranscriptEntry[]; offset: number }> {
  const bytes = await readFrom(logFile, offset);
  const entries: TranscriptEntry[] = [];
  let done = 0;
  for (let end = bytes.indexOf(NEWLINE); end >= 0 && entries.length < MAX_ENTRIES; end = bytes.indexOf(NEWLINE, done)) {
    for (const entry of parseTranscriptLine(bytes.toString("utf8", done, end))) add(entries, entry);
    done = end + 1;
  }
  if (done === 0 && bytes.length === MAX_BYTES) {
    // A line too long for one call would hold the reader up for ever.
    add(entries, { kind: "output", text: bytes.toString("utf8") });
    done = MAX_BYTES;
  }
  return { entries, offset: offset + done };
}
