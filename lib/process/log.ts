import { closeSync, fstatSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { orNull } from "@/lib/errors";
import { lineSplitter } from "./lines";
import { maskSecrets, streamMasker } from "./mask";
import { keepTail } from "./tail";

const KB = 1024;
/** A log grows live up to this size. Of what follows, only the end is kept. */
const HEAD = 8 * KB * KB;
/** What a job may still write live to a log that earlier jobs have filled. */
const MIN_HEAD = 64 * KB;
const TAIL = 512 * KB;
const OUTPUT = 8 * KB;

/** Many tools colour their output even in a pipe. A colour can cut through a secret, so the plain line is masked again. */
function plain(line: string, secrets: string[]): string {
  return line.includes("\x1b") ? maskSecrets(stripVTControlCharacters(line), secrets) : line;
}

/** Appends one job's output to a file, plain, masked and capped. */
export function openLog(file: string, secrets: string[]) {
  // A log that cannot be written, as on a full disk, must not take the job or the dispatcher with it.
  const fd = orNull(() => {
    mkdirSync(dirname(file), { recursive: true });
    return openSync(file, "a", 0o600);
  });
  const write = (text: string) => fd !== null && orNull(() => writeSync(fd, text));
  let room = fd === null ? 0 : Math.max(HEAD - fstatSync(fd).size, MIN_HEAD);
  const recent = keepTail(TAIL);
  let unwritten = 0;

  const append = (text: string) => {
    recent.push(text);
    if (room <= 0) unwritten += Buffer.byteLength(text);
    else {
      room -= Buffer.byteLength(text);
      write(text);
    }
  };

  return {
    /** One of the job's streams. Whole lines are written, so that stderr never cuts into a JSON event on stdout. */
    stream() {
      const masker = streamMasker(secrets);
      let batch = "";
      const lines = lineSplitter((line) => {
        batch += `${plain(line, secrets)}\n`;
      });
      const flush = () => {
        if (batch) append(batch);
        batch = "";
      };
      return {
        push(chunk: string) {
          lines.push(masker.push(chunk));
          flush();
        },
        end() {
          lines.push(masker.end());
          lines.end();
          flush();
        },
      };
    },
    /** Returns the last few kilobytes. */
    close(): string {
      if (unwritten > TAIL) write(`[${unwritten - TAIL} bytes of output left out]\n`);
      if (unwritten > 0) write(recent.last(unwritten));
      if (fd !== null) orNull(() => closeSync(fd));
      return recent.last(OUTPUT);
    },
  };
}
