import { dirname } from "node:path";
import type { Confinement } from "./confinement";

const text = JSON.stringify;

/** File watching, and the proxy settings that uv reads at its start. */
const SERVICES = ["com.apple.FSEvents", "com.apple.SystemConfiguration.configd"];
/** A browser's processes find each other through a service that the first one registers. */
const BROWSERS = ["org.chromium.Chromium", "com.google.Chrome", "com.google.chrome.for.testing"];

function parentsOf(path: string): string[] {
  return path === "/" ? [] : [dirname(path), ...parentsOf(dirname(path))];
}

interface Needs {
  /** Ports of this machine that other programs listen on, and that are not granted. */
  closedPorts: number[];
  /** Folders whose parents can be listed. Bun opens each one. */
  listedAbove: string[];
}

/** What Chief adds to the end of sandbox-runtime's profile for macOS. The last rule that matches decides. */
export function seatbeltRules(
  { hide, read, write, services }: Confinement,
  { closedPorts, listedAbove }: Needs,
): string {
  const browsers = BROWSERS.map((id) => `(global-name-prefix ${text(`${id}.MachPortRendezvousServer.`)})`).join(" ");
  // sandbox-runtime hides all of a folder that lies inside an opened one, also what is opened again further down.
  const reads = [
    ...hide.map((path) => ({ verb: "deny", path })),
    ...[...new Set([...read, ...write])].map((path) => ({ verb: "allow", path })),
  ].sort((a, b) => a.path.length - b.path.length);
  return [
    "",
    `(allow mach-lookup ${SERVICES.map((name) => `(global-name ${text(name)})`).join(" ")} ${browsers})`,
    `(allow mach-register ${browsers})`,
    // Postgres does not start without System V's shared memory and semaphores.
    ...(services ? ["(allow ipc-sysv-shm)", "(allow ipc-sysv-sem)"] : []),
    ...closedPorts.map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`),
    ...reads.map(({ verb, path }) => `(${verb} file-read* (subpath ${text(path)}))`),
    ...[...new Set(listedAbove.flatMap(parentsOf))].map((path) => `(allow file-read-data (literal ${text(path)}))`),
    // Apple's git, cc and python3 look up the real program in this cache.
    '(allow file-read* (regex #"^/private/var/folders/[^/]+/[^/]+/T/xcrun_db$"))',
    // The way to an opened path leads through hidden folders and links.
    "(allow file-read-metadata (vnode-type DIRECTORY) (vnode-type SYMLINK))",
  ].join("\n");
}

/** Without a template, Apple's mktemp ignores `TMPDIR` and uses the owner's temp folder, which is hidden. */
export const MKTEMP = `#!/bin/sh
flags= name=tmp
while getopts dqut:p: flag; do
  case $flag in
    t) name=$OPTARG ;;
    [dqu]) flags="$flags -$flag" ;;
    *) exec /usr/bin/mktemp "$@" ;;
  esac
done 2>/dev/null
[ $# -ge $OPTIND ] && exec /usr/bin/mktemp "$@"
exec /usr/bin/mktemp $flags "\${TMPDIR%/}/$name.XXXXXXXXXX"
`;
