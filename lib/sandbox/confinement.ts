import { isWithin, realPath } from "@/lib/home";

/** The policy of a run: what its agents and its check may touch. Paths are absolute and free of links. */
export interface Confinement {
  /** The owner's home directory. */
  user: string;
  /** Hidden, except for what `read` and `write` open again. The deepest entry around a path decides. */
  hide: string[];
  read: string[];
  write: string[];
  /** Stays read-only even inside `write`. */
  readOnly: string[];
  /** No grant opens these, so none is offered. */
  closed: string[];
  /** Other names of opened paths, each with the path that it leads to. */
  links: Record<string, string>;
  /** Hosts that it may reach. */
  network: string[];
  /** The harmless part of the owner's git settings, which are hidden with their home. */
  gitConfig: string;
  /** Services run in it. */
  services?: boolean;
}

/** The deepest of `folders` that holds `path`, as a length; -1 if none does. */
function depthIn(path: string, folders: string[]): number {
  return Math.max(-1, ...folders.filter((folder) => isWithin(path, folder)).map((folder) => folder.length));
}

export function isHidden(path: string, { hide, read, write }: Pick<Confinement, "hide" | "read" | "write">): boolean {
  return depthIn(path, hide) > depthIn(path, [...read, ...write]);
}

/** The same policy with more to read, such as an agent's own program. */
export function withReadable(confinement: Confinement, paths: string[]): Confinement {
  const { closed, read, links } = confinement;
  const allowed = paths.filter((path) => !closed.some((folder) => isWithin(folder, realPath(path))));
  return {
    ...confinement,
    read: [...new Set([...read, ...allowed.map(realPath)])],
    links: { ...links, ...linksOf(allowed) },
  };
}

export function linksOf(paths: string[]): Confinement["links"] {
  return Object.fromEntries(paths.map((path) => [path, realPath(path)]).filter(([name, real]) => name !== real));
}
