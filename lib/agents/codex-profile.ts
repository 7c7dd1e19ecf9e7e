import { existsSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isWithin, realPath } from "@/lib/process/paths";
import { readsAsPattern } from "@/lib/process/policy";
import type { Confinement } from "@/lib/process/types";

/** Codex makes these two itself. */
const ITS_OWN = ["/proc", "/dev"];

function childrenOf(folder: string): string[] {
  // What is there comes and goes, and a path that vanishes while the sandbox starts would stop it.
  if (folder === realPath(tmpdir())) return [];
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** The fewest paths that cover all of `folder` but `holes`. A symlink must not lead back to anything hidden. */
function around(folder: string, holes: string[], hide: string[]): string[] {
  const overlaps = (path: string) => hide.some((hidden) => isWithin(path, hidden) || isWithin(hidden, path));
  const onTheWay = holes.filter((hole) => isWithin(hole, folder));
  const towards = onTheWay.map((hole) => join(folder, hole.slice(folder.length).split("/").find(Boolean) ?? ""));
  return [...new Set([...childrenOf(folder), ...towards])].flatMap((path) => {
    if (ITS_OWN.includes(path) || hide.some((hidden) => isWithin(path, hidden))) return [];
    if (towards.includes(path)) return around(path, holes, hide);
    const target = realPath(path);
    return target !== path && overlaps(target) ? [] : [path];
  });
}

const all = (keys: string[], value: string) => Object.fromEntries(keys.map((key) => [key, value]));

/**
 * A confinement as a Codex permission profile. On Linux Codex cannot open a path for reading beneath one that it
 * denies, as a worktree lies beneath Chief's home. Such a folder is not denied but left out: its neighbours are listed.
 */
export function codexProfile({ hide: wanted, read, write, readOnly, network }: Confinement) {
  const existing = wanted.filter((path) => existsSync(path));
  const hide = existing.filter((path) => !existing.some((other) => other !== path && isWithin(path, other)));
  const opened = [...read, ...write];
  const holes = hide.filter((path) => readsAsPattern(path) || opened.some((open) => isWithin(open, path)));
  // A grant of a folder that holds a hidden one, such as the home directory, must not open that too.
  const reopened = read.filter((path) => !hide.some((hidden) => hidden !== path && isWithin(hidden, path)));
  const readable = [...around("/", holes, hide), ...reopened].filter(
    (path) => !readsAsPattern(path) && existsSync(path),
  );
  const tooWide = write.find((path) => holes.some((hole) => hole !== path && isWithin(hole, path)));
  if (tooWide)
    throw new Error(`Codex cannot write in ${tooWide} and keep the owner's folders there hidden. Narrow allowWrite`);
  const denied = hide.filter(
    (path) => !holes.includes(path) && [...readable, ...write].some((open) => isWithin(path, open)),
  );
  return {
    filesystem: {
      ":minimal": "read",
      ...all(readable, "read"),
      ...all(write, "write"),
      ...all(readOnly, "read"),
      ...all(denied, "deny"),
    },
    network: {
      enabled: true,
      allow_local_binding: true,
      domains: all(
        network.map((host) => host.replace(/:\d+$/, "")),
        "allow",
      ),
    },
  };
}
