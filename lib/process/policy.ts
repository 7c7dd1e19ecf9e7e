import { join } from "node:path";
import { isWithin } from "./paths";
import type { Confinement } from "./types";

const GLOB = /[*?[\]]/g;

/** Both sandboxes read these characters as a pattern, so `code/[old]` would not match itself and would stay visible. */
const literal = (path: string) => path.replace(GLOB, "?");
export const readsAsPattern = (path: string) => literal(path) !== path;

/** A confinement in the words of sandbox-runtime, which are Claude Code's too. Throws if it cannot be put in them. */
export function filesystemPolicy({ hide, read, write, readOnly }: Confinement, userHome: string | undefined) {
  const unusable = write.find(readsAsPattern);
  if (unusable) throw new Error(`the sandbox cannot open ${unusable}. Rename it, so that its path has none of * ? [ ]`);
  // The sandbox leaves these writable unless told otherwise.
  const shared = ["/tmp/claude", "/private/tmp/claude"]
    .concat(userHome ? [join(userHome, ".npm/_logs"), join(userHome, ".claude/debug")] : [])
    .filter((folder) => !write.some((path) => isWithin(path, folder)));
  return {
    denyRead: hide.map(literal),
    allowRead: read.map(literal),
    allowWrite: write,
    denyWrite: [...readOnly.map(literal), ...shared],
  };
}

export function networkPolicy({ network }: Confinement, scratch: string) {
  // The last two apply on macOS. On Linux the sandbox has a loopback of its own and no Unix sockets at all.
  return { allowedDomains: network, deniedDomains: [], allowLocalBinding: true, allowUnixSockets: [scratch] };
}
