import { posix } from "node:path";
import picomatch from "picomatch";
import { git, type Repo, splitOutput } from "@/lib/git";

const MAX_BYTES = 2 ** 20;
const MAX_LINKS = 40;

/** The files of one commit, read when they are needed. */
export class CommitFiles {
  private readonly texts = new Map<string, Promise<string>>();

  private constructor(
    private readonly repo: Repo,
    private readonly entries: Map<string, { mode: string; blob: string }>,
  ) {}

  static async of(repo: Repo, commit: string): Promise<CommitFiles> {
    const lines = splitOutput(await git(repo, ["ls-tree", "-r", "-z", "--full-tree", commit]), "\0");
    const entries = lines.map((line) => {
      const [, mode = "", blob = "", path = ""] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(line) ?? [];
      return [path, { mode, blob }] as const;
    });
    return new CommitFiles(repo, new Map(entries.filter(([, { mode }]) => mode !== "160000")));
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
    return path === "." || this.paths().some((each) => each.startsWith(`${path}/`));
  }

  isLink(path: string): boolean {
    return this.entries.get(path)?.mode === "120000";
  }

  /** Empty for a file that is not there. */
  text(path: string): Promise<string> {
    const blob = this.entries.get(path)?.blob;
    if (!blob) return Promise.resolve("");
    const text = this.texts.get(blob) ?? git(this.repo, ["cat-file", "blob", blob], { firstBytes: MAX_BYTES });
    this.texts.set(blob, text);
    return text;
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

/** The `scripts` of a package.json, or the `tasks` of a deno.json. */
export function scriptsIn(manifest: string): Map<string, string> {
  try {
    const { scripts, tasks, wireit } = JSON.parse(manifest.trim() || "{}");
    const entries = Object.entries<{ command?: unknown } | null>({ ...tasks, ...scripts, ...wireit });
    return new Map(entries.map(([name, script]) => [name, String(script?.command ?? script)]));
  } catch {
    return new Map();
  }
}
