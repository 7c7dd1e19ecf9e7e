import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isWithin } from "./paths";
import type { Confinement, Denial } from "./types";

const MOST = 10;
const READ_ONLY = /read-only file system|EROFS/i;
/** Seatbelt refuses reads and writes in the same words. */
const NOT_PERMITTED = /operation not permitted|EPERM/i;
/** On Linux a hidden folder looks empty and a hidden file is unreadable. */
const UNREADABLE = /no such file|ENOENT|permission denied|EACCES/i;
/** Node's words for a refused socket. They name a path, but no grant of it would help. */
const SOCKET = /\b(listen|connect) EPERM/;
const REFUSED_HOST = /deny network-outbound ([\w.-]+):(\d+)/g;
/** In quotes, or up to a colon. Not at the start of a line, where a shell names itself. */
const PATHS = /['"‘`](\/[^'"’`]+)['"’`]|\s(\/[^:'"]+)/g;

export const LOOPBACK = ["localhost", "127.0.0.1"];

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

/** Paths that error messages name and that the confinement does refuse. A hint only: the job wrote those messages. */
export function pathDenials(output: string, { hide, read, write, readOnly }: Confinement): Denial[] {
  const inAny = (path: string, folders: string[]) => folders.some((folder) => isWithin(path, folder));
  // No grant opens Chief's home, which is the hidden folder that the scratch folder lies in.
  const closed = [...readOnly, ...hide.filter((hidden) => write.some((path) => isWithin(path, hidden)))];
  const lines = output.split("\n").filter((line) => line.length < 2000 && !SOCKET.test(line));
  return lines.flatMap((line): Denial[] => {
    const refused = NOT_PERMITTED.test(line);
    const unreadable = refused || UNREADABLE.test(line);
    const unwritable = refused || READ_ONLY.test(line);
    if (!unreadable && !unwritable) return [];
    const match = [...line.matchAll(PATHS)].at(-1);
    if (!match) return [];
    const path = resolve(match[1] ?? match[2] ?? "");
    if (inAny(path, write) || inAny(path, closed)) return [];
    if (inAny(path, hide)) {
      return unreadable && !inAny(path, read) && existsSync(path) ? [{ setting: "allowRead", value: path }] : [];
    }
    if (!unwritable) return [];
    // A folder that holds something hidden, such as the home directory, is too much to offer.
    const grant = existing(path);
    return [{ setting: "allowWrite", value: hide.some((hidden) => isWithin(hidden, grant)) ? path : grant }];
  });
}

/** For a tool's output in an agent's transcript, where the sandbox also names each host that it refused. */
export function toolDenials(output: string, confinement: Confinement): Denial[] {
  const hosts = [...output.matchAll(REFUSED_HOST)].map(([, host = "", port]) => networkDenial(host, Number(port)));
  return [...hosts, ...pathDenials(output, confinement)];
}

/** Adds the new ones, up to a number that a question can show. */
export function addDenials(known: Denial[], more: Denial[]): void {
  for (const denial of more) {
    const seen = known.some(({ setting, value }) => setting === denial.setting && value === denial.value);
    if (!seen && known.length < MOST) known.push(denial);
  }
}
