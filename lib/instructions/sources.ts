import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { ChiefError } from "@/lib/errors";
import type { CommitFiles, Repo } from "@/lib/git";
import { type Env, type Home, isWithin, realPath, tryLstat } from "@/lib/home";
import { credentialStores } from "@/lib/sandbox";
import { decodeText } from "@/lib/text";
import { trackedPaths } from "./main-files";
import type { Places } from "./places";
import type { SetupItem } from "./types";

/**
 * Who wrote a file. An order may have written one on `main`, so that leads only to others on main. `local` is in the
 * owner's copy and not tracked, and `user` is elsewhere on their disk.
 */
export type Origin = "main" | "local" | "user";

/** A file or a folder, by the path that it has once every link is followed. */
export interface Source {
  path: string;
  origin: Origin;
  isFolder: boolean;
}

const MAX_TEXT_BYTES = 2 ** 20;
const MAX_LINKS = 20;
const MAX_FILES = 1000;
const NOT_ON_MAIN = "It is not on main.";
const HOLDS_KEYS = "It may hold logins or keys.";
const KEY_FILE = /^(\.env(\..*)?|\.credentials\.json|\.claude\.json)$/;
/** A CLI keeps its login, settings and conversations at the top of its folder and in these. */
const CLI_STATE = /^([^/]+\.(json[lc]?|toml|sqlite|db)$|(projects|sessions|backups|tmp|history)(\/|$))/;

/** Finds and reads the files of the owner's set-up, and notes what it loads and leaves out. */
export class Sources {
  readonly root: string;
  readonly items: SetupItem[] = [];
  private stores?: { closed: string[]; clis: string[]; logins: string[] };

  constructor(
    private readonly repo: Repo,
    readonly main: CommitFiles,
    readonly home: Home,
    readonly env: Env,
    readonly places: Places,
  ) {
    this.root = realPath(repo.dir);
  }

  /** A path as the owner knows it. */
  nameOf(path: string): string {
    if (isWithin(path, this.root)) return relative(this.root, path);
    const user = [this.home.user, realPath(this.home.user)].find((folder) => isWithin(path, folder));
    return user ? join("~", relative(user, path)) : path;
  }

  loaded(kind: SetupItem["kind"], name: string, note?: string): void {
    this.items.push({ kind, name, loaded: true, note });
  }

  leftOut(kind: SetupItem["kind"], name: string, note: string): null {
    if (!this.items.some((item) => item.kind === kind && item.name === name && item.note === note))
      this.items.push({ kind, name, loaded: false, note });
    return null;
  }

  /** What a path leads to, if a file of the origin `from` may reach that. A relative path is in the repo. */
  async find(kind: SetupItem["kind"], path: string, from: Origin = "user"): Promise<Source | null> {
    const whole = resolve(this.root, path);
    const found = await this.locate(whole, from, 0);
    return typeof found === "string" ? this.leftOut(kind, this.nameOf(whole), found) : found;
  }

  /** A text is the reason for a refusal. Links are followed one by one, since any of them may be an order's. */
  private async locate(path: string, from: Origin, links: number): Promise<Source | string | null> {
    const stats = tryLstat(path);
    const inRepo = isWithin(path, this.root);
    if (inRepo) {
      const name = relative(this.root, path);
      const followed = await this.main.follow(name);
      const { to } = followed;
      if (to === null) return "It leads out of the repo.";
      const onlyMain = from === "main" || followed.links.length > 0;
      if (this.main.has(to)) return { path: join(this.root, to), origin: "main", isFolder: false };
      if (this.main.hasFolder(to || "."))
        return { path: join(this.root, to), origin: onlyMain ? "main" : "local", isFolder: true };
      if (!stats) return followed.links.includes(name) ? "It links to a file that is not on main." : null;
      // The owner may have an order's branch checked out.
      if (onlyMain || (await this.isTracked(name))) return NOT_ON_MAIN;
    } else if (!stats) return null;
    else if (from === "main") return "A repo's file cannot bring in one from outside the repo.";

    const origin = inRepo ? "local" : from;
    if (links > MAX_LINKS) return "Its links go round in a circle.";
    const direct = join(realPath(dirname(path)), basename(path));
    if (direct !== path) return this.locate(direct, origin, links + 1);
    if (stats.isSymbolicLink()) {
      const target = resolve(dirname(path), readlinkSync(path));
      return (await this.locate(target, origin, links + 1)) ?? "It links to a file that does not exist.";
    }
    if (this.holdsKeys(realPath(path))) return HOLDS_KEYS;
    return stats.isFile() || stats.isDirectory() ? { path, origin, isFolder: stats.isDirectory() } : null;
  }

  private async isTracked(name: string): Promise<boolean> {
    const tracked = await trackedPaths(this.repo);
    const parts = name.toLowerCase().split("/");
    return parts.some((_, index) => tracked.has(parts.slice(0, index + 1).join("/")));
  }

  private holdsKeys(path: string): boolean {
    const { home, places } = this;
    this.stores ??= {
      closed: [home.root, home.work].map(realPath),
      clis: [places.claude, places.codex, places.opencode, places.gemini, join(home.user, ".claude")].map(realPath),
      logins: credentialStores(home.user, this.env).map(realPath),
    };
    const around = (folders: string[]) => folders.find((folder) => isWithin(path, folder));
    const cli = around(this.stores.clis);
    if (KEY_FILE.test(basename(path)) || around(this.stores.closed)) return true;
    return cli ? CLI_STATE.test(relative(cli, path)) : around(this.stores.logins) !== undefined;
  }

  /** A folder of the repo has what is on main, and the owner's untracked files. */
  namesIn({ path, origin }: Source): string[] {
    const names = new Set(this.main.tree().get(relative(this.root, path) || "."));
    try {
      if (origin !== "main") for (const name of readdirSync(path)) names.add(name);
    } catch {
      // Main's folder need not be in the owner's copy.
    }
    return [...names].sort();
  }

  /** The files below a folder, by their paths in it. `wanted` is asked about each path, also a folder's. */
  async walk(kind: SetupItem["kind"], top: Source, wanted = (_name: string) => true): Promise<Map<string, Source>> {
    const files = new Map<string, Source>();
    const folders: [string, Source][] = [["", top]];
    for (const [above, folder] of folders) {
      for (const entry of this.namesIn(folder)) {
        const name = join(above, entry);
        const found = wanted(name) && (await this.find(kind, join(folder.path, entry), folder.origin));
        if (!found) continue;
        if (files.size + folders.length > MAX_FILES) {
          this.leftOut(kind, `The rest of ${this.nameOf(top.path)}`, `It has over ${MAX_FILES} files.`);
          return files;
        }
        if (!found.isFolder) files.set(name, found);
        else if (!isWithin(top.path, found.path) && !folders.some(([, { path }]) => path === found.path))
          folders.push([name, found]);
      }
    }
    return files;
  }

  /** With plain line ends. */
  async text(kind: SetupItem["kind"], { path, origin, isFolder }: Source): Promise<string | null> {
    if (isFolder) return null;
    const name = this.nameOf(path);
    try {
      const onMain = origin === "main" ? await this.main.bytes(name) : undefined;
      if ((onMain?.length ?? lstatSync(path).size) >= MAX_TEXT_BYTES)
        return this.leftOut(kind, name, "It is over 1 MB.");
      return decodeText(onMain ?? readFileSync(path), "It").replace(/\r\n?/g, "\n");
    } catch (error) {
      return this.leftOut(kind, name, error instanceof ChiefError ? error.message : "Chief may not read it.");
    }
  }
}
