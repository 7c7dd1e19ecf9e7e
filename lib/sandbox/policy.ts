import { join } from "node:path";
import { isWithin } from "@/lib/home";
import { type Confinement, isHidden } from "./confinement";
import { hostSockets, isSocket } from "./listeners";

const GLOB = /[*?[\]]/g;

/** sandbox-runtime reads these characters as a pattern, so `code/[old]` would not match itself and would stay visible. */
const literal = (path: string) => path.replace(GLOB, "?");
export const readsAsPattern = (path: string) => literal(path) !== path;

/** On Linux a socket answers wherever it can be seen. Those of other programs are hidden, unless a grant names one. */
export function withoutHostSockets(confinement: Confinement): Confinement {
  const { hide, read, readOnly } = confinement;
  const visible = hostSockets(readOnly).filter((path) => !isHidden(path, confinement) && !read.includes(path));
  return { ...confinement, hide: [...hide, ...visible] };
}

/** A confinement in the words of sandbox-runtime. Throws if it cannot be put in them. */
export function runtimePolicy(confinement: Confinement, platform: NodeJS.Platform) {
  const { user, read, write, readOnly, network } = confinement;
  const unusable = write.find(readsAsPattern);
  if (unusable) throw new Error(`the sandbox cannot open ${unusable}. Rename it, so that its path has none of * ? [ ]`);
  const linux = platform === "linux";
  // On Linux a readable folder is mounted over a writable one inside it, unless that is hidden and opened once more.
  const insideReadable = write.filter((path) => read.some((folder) => folder !== path && isWithin(path, folder)));
  const hide = linux ? [...withoutHostSockets(confinement).hide, ...insideReadable] : confinement.hide;
  // The sandbox leaves these writable unless told otherwise.
  const shared = ["/tmp/claude", "/private/tmp/claude", join(user, ".npm/_logs"), join(user, ".claude/debug")].filter(
    (folder) => !write.some((path) => isWithin(path, folder)),
  );
  return {
    filesystem: {
      denyRead: hide.map(literal),
      // Seatbelt does not let a hidden folder be read just because it may be written.
      allowRead: [...new Set([...read, ...write])].map(literal),
      allowWrite: write,
      denyWrite: [...readOnly.map(literal), ...shared],
    },
    network: {
      allowedDomains: network,
      deniedDomains: [],
      allowLocalBinding: true,
      ...(linux ? { allowAllUnixSockets: true } : { allowUnixSockets: [...write, ...read.filter(isSocket)] }),
    },
    // On macOS, Go, Cargo and pip have the system check a host's certificate.
    enableWeakerNetworkIsolation: network.length > 0,
  };
}
