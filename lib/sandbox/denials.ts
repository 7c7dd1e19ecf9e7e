import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { isWithin, realPath } from "@/lib/home";
import type { Denial } from "@/lib/process";
import { type Confinement, isHidden } from "./confinement";
import { hostPorts, isSocket } from "./listeners";

const MOST = 10;
const READ_ONLY = /read-only file system|EROFS/i;
/** Seatbelt refuses reads and writes in the same words. */
const NOT_PERMITTED = /operation not permitted|EPERM/i;
/** On Linux a hidden folder looks empty and a hidden file is unreadable. Each tool has its own words for that. */
const MISSING =
  /no such file|ENOENT|permission denied|EACCES|not found|nonexistent|(not|n't) exist|(can ?not|can't|could ?not|couldn't|unable to|failed to) (open|find|read|load|access|stat)/i;
const WRITING = /cannot (create|touch)|mkdir|^(\S*sh): (line )?\d+: /i;
/** A shell that was started by its full path begins its errors with that, which is not what it was refused. */
const SHELLS_FOLDER = /^\/\S*\/(?=(ba|da|z)?sh: )/;
const REFUSED_CONNECTION = /refused|failed to connect|couldn't connect|could not connect|connect EPERM/i;
const LOCAL_PORT = /(?:localhost|127\.0\.0\.1|::1\]?)(?::|"?(?: \(.*?\))?,? port |', )(\d{2,5})\b/g;
/** In quotes, up to a colon, or as one word. */
const PATHS = [/['"‘`](\/[^'"’`]+)['"’`]/g, /(?:^|\s)(\/[^:'"]+)/g, /(?:^|[\s(=])(\/[^\s:'"),]+)/g];

const LOOPBACK = ["localhost", "127.0.0.1"];

export function isLoopback(host: string): boolean {
  return LOOPBACK.includes(host);
}

/** A grant of this machine names its port, so that it does not open every local service. */
export function networkDenial(host: string, port: number): Denial {
  return { setting: "network", value: isLoopback(host) ? `${host}:${port}` : host };
}

/** The nearest folder or file that exists: the sandbox cannot grant one that does not. */
function existing(path: string): string {
  return existsSync(path) ? path : existing(dirname(path));
}

/** The one grant that would let work read or write `path`. None where it may already, or where no grant would help. */
export function denialOf(path: string, access: "read" | "write", confinement: Confinement): Denial[] {
  const { user, write, readOnly, closed } = confinement;
  const real = realPath(path);
  const inAny = (folders: string[]) => folders.some((folder) => isWithin(real, folder));
  if (inAny([...readOnly, ...closed])) return [];
  if (isSocket(real)) return inAny(write) ? [] : [{ setting: "allowWrite", value: path, socket: true }];
  const tooWide = (folder: string) => [user, ...closed].some((own) => isWithin(own, folder));
  if (access === "read") {
    const helps = isHidden(real, confinement) && existsSync(real) && !tooWide(real);
    if (!helps) return [];
    // Not ~/Documents or the like, and nothing that is hidden for a reason of its own.
    const folder = dirname(real);
    const plain =
      dirname(folder) !== user &&
      confinement.hide.every((hidden) => !isWithin(folder, hidden) || isWithin(user, hidden));
    return [
      { setting: "allowRead", value: path, ...(plain && isWithin(folder, user) && !tooWide(folder) && { folder }) },
    ];
  }
  const grant = existing(path);
  return inAny(write) || tooWide(realPath(grant)) ? [] : [{ setting: "allowWrite", value: grant }];
}

function pathDenials(line: string, confinement: Confinement, jobHome: string): Denial[] {
  const refused = NOT_PERMITTED.test(line);
  const readOnly = READ_ONLY.test(line);
  if (!refused && !readOnly && !MISSING.test(line)) return [];
  const named = PATHS.flatMap((pattern) => [...line.matchAll(pattern)].reverse()).map(([, path = ""]) => resolve(path));
  for (const written of named) {
    const path = isWithin(written, jobHome) ? join(confinement.user, relative(jobHome, written)) : written;
    const hidden = isHidden(realPath(path), confinement);
    // A file that the owner lacks too was not to be read. If its folder is theirs, it was to be written.
    const creating = hidden && !existsSync(path) && existsSync(dirname(path)) && (refused || WRITING.test(line));
    const writing = readOnly || creating || (refused && !hidden);
    const found = denialOf(path, writing ? "write" : "read", confinement);
    // Only the likeliest path: a line also names its program, which is no more writable than the file in question.
    if (found.length > 0 || writing) return found;
  }
  return [];
}

function portDenials(lines: string[], { network }: Confinement): Denial[] {
  const ports = lines
    .filter((line) => REFUSED_CONNECTION.test(line))
    .flatMap((line) => [...line.matchAll(LOCAL_PORT)].map(([, port]) => Number(port)))
    .filter((port) => !LOOPBACK.some((host) => network.includes(`${host}:${port}`)));
  const served = ports.length > 0 ? hostPorts() : [];
  return ports.filter((port) => served.includes(port)).map((port) => networkDenial("localhost", port));
}

/** What error messages name and the confinement does refuse. A hint only: the job wrote those messages. */
export function denialsIn(output: string, confinement: Confinement, jobHome: string): Denial[] {
  const lines = [...new Set(output.split("\n"))].filter((line) => line.length < 2000);
  const paths = lines.flatMap((line) => pathDenials(line.replace(SHELLS_FOLDER, ""), confinement, jobHome));
  return [...portDenials(lines, confinement), ...paths];
}

/** Adds the new ones, up to a number that a question can show. */
export function addDenials(known: Denial[], more: Denial[]): void {
  for (const denial of more) {
    const seen = known.some(({ setting, value }) => setting === denial.setting && value === denial.value);
    if (!seen && known.length < MOST) known.push(denial);
  }
}
