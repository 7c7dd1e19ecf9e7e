import { dirname, join, resolve } from "node:path";
import picomatch from "picomatch";
import type { AcpCliName, AgentConfig } from "@/lib/config";
import { isWithin, realPath, tryLstat } from "@/lib/home";
import { importsIn, splitFrontMatter } from "./markdown";
import type { Origin, Source, Sources } from "./sources";

export interface Instruction {
  name: string;
  /** The files that it is about, if not all. */
  scope?: string;
  text: string;
  /** The agent's CLI reads this file by itself, though not its imports. */
  readByCli: boolean;
}

const MAX_IMPORT_DEPTH = 5;
/** Untracked files are looked for down to this depth: a walk through all of the owner's copy would slow each call. */
const LOCAL_DEPTH = 3;
const NAMES = ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md", "CLAUDE.local.md"];
const OVERRIDE = "AGENTS.override.md";
const GEMINI = "GEMINI.md";
const NOT_THE_PROJECTS = /(^|\/)(\.[^/]+|node_modules|vendor|third[_-]party)(\/|$)/;
const PROSE = /(\.(md|mdc|markdown)|rules)$/i;
/** Unlike `@someone` and `@scope/package`. */
const LOOKS_LIKE_FILE = /\.md$|\/.*\.[a-z]{2,5}$/i;

/** The folders of main that may have instructions or a `.claude` of their own, the top one first. */
export function foldersWithSetup({ main }: Sources): string[] {
  const marks = [...NAMES, OVERRIDE, GEMINI, ".claude"];
  const nested = [...main.tree()].flatMap(([folder, names]) =>
    folder !== "." && !NOT_THE_PROJECTS.test(folder) && marks.some((name) => names.has(name)) ? folder : [],
  );
  return [".", ...nested.sort()];
}

/** From the home down to the repo, as far as they are in no other repo, whose files an order may have written. */
function foldersAbove({ root, home }: Sources): string[] {
  const user = realPath(home.user);
  const folders: string[] = [];
  for (let folder = root; folder !== user && isWithin(folder, user); ) {
    folder = dirname(folder);
    if (tryLstat(join(folder, ".git"))) folders.length = 0;
    else folders.unshift(folder);
  }
  return folders;
}

/**
 * The user's files, then the repo's, each followed by what it imports. `more` are further files on main. `excludes` are
 * globs for a file's whole path, as it is in the owner's copy.
 */
export async function readInstructions(
  sources: Sources,
  type: AgentConfig["type"] | AcpCliName,
  more: string[],
  excludes: string[],
) {
  const { places, main, home } = sources;
  const found: Instruction[] = [];
  const seen = new Map<string, Instruction | null>();
  const isExcluded = picomatch(excludes, { dot: true });
  const pathOf = (name: string) => resolve(sources.root, name.replace(/^~(?=\/)/, home.user));

  async function add(source: Source | null, name: string, within?: string, depth = 0, readByCli = false) {
    if (!source || source.isFolder) return;
    if (isExcluded(source.path) || isExcluded(pathOf(name)))
      return void sources.leftOut("instructions", name, "It matches your `claudeMdExcludes`.");
    if (seen.has(source.path)) {
      // A file that two folders share is about both.
      const earlier = seen.get(source.path);
      if (earlier?.scope && earlier.scope !== within && !earlier.scope.split(", ").includes(within ?? ""))
        earlier.scope = within && `${earlier.scope}, ${within}`;
      return;
    }
    seen.set(source.path, null);
    // Beside the owner's untracked notes lie their untracked keys.
    if (source.origin === "local" && !PROSE.test(source.path))
      return void sources.leftOut("instructions", name, "It is neither on main nor Markdown.");
    const whole = await sources.text("instructions", source);
    if (!whole?.trim()) return;
    const { fields, body } = PROSE.test(source.path) ? splitFrontMatter(whole) : { fields: {}, body: whole };
    const paths = "paths" in fields ? [fields.paths].flat().filter((glob) => typeof glob === "string") : [];
    const scope = paths.length ? `${paths.join(", ")}${within ? ` in ${within}` : ""}` : within;
    const instruction = { name, scope, text: body.trim(), readByCli };
    if (!found.some((other) => other.text === instruction.text && other.scope === scope)) found.push(instruction);
    seen.set(source.path, instruction);
    sources.loaded("instructions", name, scope && `For ${scope}`);
    for (const written of PROSE.test(source.path) || depth === 0 ? importsIn(body) : []) {
      const folders = [dirname(source.path), dirname(pathOf(name))];
      const paths = folders.map((folder) => resolve(folder, written.replace(/^~(?=\/)/, home.user)));
      await addImport([...new Set(paths)], source.origin, LOOKS_LIKE_FILE.test(written), scope, depth + 1);
    }
  }

  /** A linked file's imports lie beside the file, or beside the link. */
  async function addImport(paths: string[], from: Origin, meant: boolean, scope: string | undefined, depth: number) {
    const noted = sources.items.length;
    for (const path of paths) {
      const source = await sources.find("instructions", path, from);
      if (!source) continue;
      if (depth <= MAX_IMPORT_DEPTH || seen.has(source.path)) await add(source, sources.nameOf(path), scope, depth);
      else sources.leftOut("instructions", sources.nameOf(path), `It is over ${MAX_IMPORT_DEPTH} imports deep.`);
      return;
    }
    const name = sources.nameOf(paths[0] ?? "");
    if (meant && sources.items.length === noted && !sources.items.some((item) => item.name === name))
      sources.leftOut("instructions", name, "It is imported, and does not exist.");
  }

  async function addFile(path: string, scope?: string, readByCli = false): Promise<boolean> {
    const source = await sources.find("instructions", path);
    await add(source, sources.nameOf(resolve(sources.root, path)), scope, 0, readByCli);
    return source !== null && Boolean(seen.get(source.path));
  }

  async function addRules(path: string, scope?: string): Promise<void> {
    const folder = await sources.find("instructions", path);
    const rules = folder?.isFolder ? await sources.walk("instructions", folder, (name) => !/^\./.test(name)) : [];
    for (const [name, rule] of rules)
      if (/\.md$/i.test(name)) await add(rule, sources.nameOf(resolve(sources.root, path, name)), scope);
  }

  const users = {
    claude: async () => {
      await addFile(join(places.claude, "CLAUDE.md"));
      await addRules(join(places.claude, "rules"));
    },
    codex: async () =>
      (await addFile(join(places.codex, OVERRIDE), undefined, type === "codex")) ||
      addFile(join(places.codex, "AGENTS.md"), undefined, type === "codex"),
    opencode: () => addFile(join(places.opencode, "AGENTS.md"), undefined, type === "opencode"),
    gemini: () => addFile(join(places.gemini, GEMINI)),
  };
  const own = type === "command" || type === "acp" || type === "cursor" ? "claude" : type;
  // An owner who works with one CLI by day may have another review at night.
  for (const cli of new Set([own, "claude", "codex", "opencode", "gemini"] as const))
    if (found.length === 0) await users[cli]();

  for (const folder of foldersAbove(sources))
    for (const name of ["CLAUDE.md", "CLAUDE.local.md"]) {
      const path = join(folder, name);
      await add(await sources.find("instructions", path, "local"), sources.nameOf(path));
    }

  const withSetup = foldersWithSetup(sources);
  for (const folder of withSetup) {
    const scope = folder === "." ? undefined : `${folder}/`;
    const overridden = type === "codex" && (await addFile(join(folder, OVERRIDE), scope));
    for (const name of NAMES) if (!overridden || name !== "AGENTS.md") await addFile(join(folder, name), scope);
    if (type === "gemini") await addFile(join(folder, GEMINI), scope);
    await addRules(join(folder, ".claude/rules"), scope);
  }
  for (const folder of main.tree().keys()) {
    if (folder.split("/").length > LOCAL_DEPTH || NOT_THE_PROJECTS.test(folder) || withSetup.includes(folder)) continue;
    for (const name of ["CLAUDE.md", "AGENTS.md", "CLAUDE.local.md"])
      if (tryLstat(join(sources.root, folder, name))) await addFile(join(folder, name), `${folder}/`);
  }
  for (const path of more) await add(await sources.find("instructions", path, "main"), path);
  const memory = join(places.claude, "projects", sources.root.replace(/[^a-zA-Z0-9]/g, "-"), "memory/MEMORY.md");
  if (type === "claude" && tryLstat(memory))
    sources.leftOut("instructions", "Claude Code's memory of this repo", "Put what matters into CLAUDE.local.md.");
  return found;
}
