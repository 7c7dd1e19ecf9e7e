import { posix } from "node:path";
import picomatch from "picomatch";
import { describeObjects, readObjects } from "./objects";
import { git, type Repo, splitOutput } from "./run";

const MAX_BYTES = 2 ** 20;
const MAX_LINKS = 40;

/** The files of one commit, read when they are needed. */
export class CommitFiles {
  private folders?: Map<string, Set<string>>;

  private constructor(
    private readonly repo: Repo,
    private readonly entries: Map<string, { mode: string; blob: string }>,
    private readonly blobs: Map<string, Buffer>,
  ) {}

  /** What has been read through `earlier` is not read again. */
  static async of(repo: Repo, commit: string, earlier?: CommitFiles): Promise<CommitFiles> {
    const lines = splitOutput(
      await git(repo, ["ls-tree", "-r", "-z", "--full-tree", commit], { about: [commit] }),
      "\0",
    );
    const entries = lines.map((line) => {
      const [, mode = "", blob = "", path = ""] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(line) ?? [];
      return [path, { mode, blob }] as const;
    });
    return new CommitFiles(
      repo,
      new Map(entries.filter(([, { mode }]) => mode !== "160000")),
      earlier?.blobs ?? new Map(),
    );
  }

  paths(): string[] {
    return [...this.entries.keys()];
  }

  matching(glob: string): string[] {
    const matches = picomatch(glob, { dot: true });
    return this.paths().filter((path) => matches(path));
  }

  has(path: string): boolean {
    return this.entries.has(path);
  }

  hasFolder(path: string): boolean {
    return path === "." || this.tree().has(path);
  }

  /** The names in each folder. The top one is ".". */
  tree(): ReadonlyMap<string, ReadonlySet<string>> {
    if (this.folders) return this.folders;
    this.folders = new Map();
    for (const file of this.entries.keys()) {
      for (let path = file; path !== "."; path = posix.dirname(path)) {
        const known = this.folders.get(posix.dirname(path));
        this.folders.set(posix.dirname(path), (known ?? new Set<string>()).add(posix.basename(path)));
        if (known) break;
      }
    }
    return this.folders;
  }

  entry(path: string): { mode: string; blob: string } | undefined {
    return this.entries.get(path);
  }

  isLink(path: string): boolean {
    return this.entries.get(path)?.mode === "120000";
  }

  /** Its first megabyte. Empty for a file that is not there. */
  async bytes(path: string): Promise<Buffer> {
    const blob = this.entries.get(path)?.blob;
    let bytes: Buffer = Buffer.of();
    if (!blob) return bytes;
    const known = this.blobs.get(blob);
    if (known) return known;
    const onData = (chunk: Buffer) => {
      if (bytes.length < MAX_BYTES)
        bytes = Buffer.concat([bytes, chunk], Math.min(MAX_BYTES, bytes.length + chunk.length));
    };
    await git(this.repo, ["cat-file", "blob", blob], { onData });
    this.blobs.set(blob, bytes);
    return bytes;
  }

  async text(path: string): Promise<string> {
    return (await this.bytes(path)).toString();
  }

  /** Reads these files with one git, so that `bytes` and `text` start none for them. */
  async preload(paths: string[]): Promise<void> {
    const unread = paths.filter((path) => this.has(path) && !this.blobs.has(this.entries.get(path)?.blob ?? ""));
    if (unread.length < 2) return;
    for (const [path, bytes] of await this.contents(unread, MAX_BYTES))
      this.blobs.set(this.entries.get(path)?.blob ?? "", bytes);
  }

  /** Many files at once, by their paths. One that is over `maxBytes` is missing. */
  async contents(paths: string[], maxBytes: number): Promise<Map<string, Buffer>> {
    const listed = paths.map((path, index) => `${this.entries.get(path)?.blob} ${index}`).join("\n");
    const objects = (await describeObjects(this.repo, listed)).filter(({ bytes }) => bytes <= maxBytes);
    const contents = new Map<string, Buffer>();
    for await (const [object, bytes] of readObjects(this.repo, objects))
      contents.set(paths[Number(object.path)] ?? "", bytes);
    return contents;
  }

  /** Where a path leads through the commit's links, and those links. `to` is null if that is outside the repo. */
  async follow(path: string): Promise<{ to: string | null; links: string[] }> {
    const links: string[] = [];
    const [done, left] = [[] as string[], path.split("/")];
    for (let name = left.shift(); name !== undefined; name = left.shift()) {
      if (name === "" || name === ".") continue;
      if (name.toLowerCase() === ".git" || (name === ".." && done.pop() === undefined)) return { to: null, links };
      if (name === "..") continue;
      const here = [...done, name].join("/");
      if (!this.isLink(here)) {
        done.push(name);
        continue;
      }
      const target = await this.text(here);
      if (links.push(here) > MAX_LINKS || posix.isAbsolute(target)) return { to: null, links };
      left.unshift(...target.split("/"));
    }
    return { to: done.join("/"), links };
  }
}
