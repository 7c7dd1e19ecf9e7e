import { posix } from "node:path";
import picomatch from "picomatch";
import type { CommitFiles } from "@/lib/git";
import { commandsIn } from "@/lib/process";
import {
  isCode,
  isInTestFolder,
  isInToolFolder,
  isNamedAsTest,
  isOrdinaryTest,
  isProduct,
  isSettings,
  isShell,
  isShellScript,
  isTooling,
} from "./conventions";
import { ENDINGS, mentionsIn } from "./mentions";
import {
  EVERY_PACKAGE,
  FOLDER_OPTION,
  INTERPRETER,
  LOADS,
  LOADS_ANY_NAME,
  ONLY_HANDLES,
  RECIPE_FILES,
  SCRIPT_RUNNER,
  SHELL,
  TASK_FILES,
  WRAPPER,
} from "./programs";
import { includesOf, phonyTargets, recipesFor } from "./recipes";

/** Where a piece of shell runs. After a `cd` that may be any of several folders. */
interface Place {
  folders: string[];
  /** It is the command in the config, and not something that this calls. */
  top?: boolean;
}

/** Follows commands through a commit's package scripts, makefiles and scripts, without running anything. */
export class Reach {
  /** What is run or loaded. A file that the commit lacks would be, once it is added. */
  readonly files = new Set<string>();
  /** Every word of every command, for the names of tools. */
  readonly words = new Set<string>();
  /** Targets that `make` would skip as up to date, once a file or folder has their name. */
  readonly targets = new Set<string>();
  private readonly seen = new Set<string>();

  /** What runs with the owner's rights is protected even if it is a test or the product. */
  constructor(
    private readonly tree: CommitFiles,
    private readonly ownersRights: boolean,
  ) {}

  command(line: string): Promise<void> {
    return this.shell(line, { folders: ["."], top: true });
  }

  private isNew(...key: unknown[]): boolean {
    const text = JSON.stringify(key);
    return !this.seen.has(text) && Boolean(this.seen.add(text));
  }

  private async shell(text: string, place: Place): Promise<void> {
    if (!this.isNew(text, place)) return;
    const here = { ...place, folders: [...place.folders] };
    const variables = new Map<string, string[]>();
    const expand = (word: string) => {
      const [whole, name = ""] = /^\$\{?(\w+)\}?/.exec(word) ?? [];
      const values = whole ? variables.get(name) : undefined;
      return values?.flatMap((value) => (value + word.slice(whole?.length)).split(" ")) ?? [word];
    };
    for (const { words, reads, writes } of commandsIn(text)) {
      for (const word of words) {
        const [, name, value] = /^(\w+)=(.*)/s.exec(word) ?? [];
        if (name) variables.set(name, value ? expand(value) : [""]);
      }
      const all = [...words.flatMap(expand), ...reads, ...(place.top ? writes : [])];
      await this.simpleCommand(
        all.flatMap((word) => word.split(/(?<=^--run)=/)),
        here,
      );
    }
  }

  private async simpleCommand(words: string[], place: Place): Promise<void> {
    const names = words.map((word) => posix.basename(word));
    for (const name of names) this.words.add(name);
    const isBefore = (word: string, at: number) =>
      /^(-|\w+=)/.test(word) || WRAPPER.test(names[at] ?? "") || LOADS.test(words[at - 1] ?? "");
    const start = words.findIndex((word, at) => !isBefore(word, at));
    const program = names[start] ?? "";
    if (/^(cd|pushd)$/.test(program)) {
      // At most one level beyond the commit's folders, or a script that calls itself would be followed for ever.
      const entered = this.pathsFor(words[start + 1] ?? ".", place).filter((path) =>
        this.tree.hasFolder(posix.dirname(path)),
      );
      place.folders = [...new Set([...place.folders, ...entered])].slice(0, 64);
      return;
    }
    if (ONLY_HANDLES.test(program) && !(program === "cat" || place.top)) return;

    let runsNext = true;
    for (const [at, word] of words.entries()) {
      const [name = "", before = ""] = [names[at], words[at - 1]];
      const [, option = before, value = word] = /^([\w-]+)=(.*)/s.exec(word) ?? [];
      const isRunner = SHELL.test(name) || INTERPRETER.test(name);
      const rest = words.slice(at + 1);
      if (/\s/.test(value) && !ONLY_HANDLES.test(program)) await this.shell(value, place);
      if (SCRIPT_RUNNER.test(name)) await this.packageScripts(words.slice(at), place);
      if (RECIPE_FILES.has(name)) await this.recipes(name, rest, place);
      for (const file of TASK_FILES.get(name) ?? []) await this.use(file, place, "loaded");

      // The shell finds a bare program on the PATH, and `go test` names no file.
      const isCommand = !word.includes("/") && (at === start || (name === "test" && /^(go|bun|deno)$/.test(before)));
      if (isCommand) runsNext = isRunner;
      else if (before === "-m" && /^[\w.]+$/.test(word) && runsNext) await this.pythonModule(word, place);
      else if (
        LOADS.test(option) &&
        (isCode(value) || isSettings(value) || value.startsWith(".") || LOADS_ANY_NAME.test(option))
      )
        await this.use(value, place, "loaded");
      else if (runsNext && !isBefore(word, at) && (!isRunner || word.includes("/"))) await this.use(word, place, "run");
      else if (isShellScript(value) || (program === "for" && value.includes("/*"))) await this.use(value, place, "run");
      else if (!isRunner && !ONLY_HANDLES.test(program)) await this.use(value, place, "named");
      // A test runner's arguments are tests, whatever their names.
      if (isRunner) runsNext = true;
      else if (!isBefore(word, at) || word === "--test") runsNext = false;
    }
  }

  /** A folder that only the shell could work out, as in `"$(dirname "$0")/lib.sh"`, may be any that is near. */
  private pathsFor(word: string, { folders }: Place): string[] {
    const known = word.replace(/^.*\$(\{[^}]*\}|\w+)(?=\/|$)/s, "").replace(/\$(\{[^}]*\}|[\w@*]+)/g, "*");
    const from = known.startsWith("/") ? [...folders, "."] : folders;
    return [...new Set(from.map((folder) => posix.join(folder, known)))].filter((path) => !path.startsWith(".."));
  }

  private async use(word: string, place: Place, how: "run" | "loaded" | "named"): Promise<void> {
    if (!word || word.length > 300 || /^-|\n/.test(word)) return;
    for (const path of this.pathsFor(word, place)) {
      if (/[*?]/.test(path)) {
        const matched = this.tree.matching(path);
        // Scripts that are picked from a folder of tests by a pattern are the tests.
        const parts = matched.filter((each) => how === "loaded" || (isTooling(each) && !isInTestFolder(each)));
        for (const each of how === "named" ? [] : parts) await this.file(each, place, how === "loaded");
        continue;
      }
      const endings = how === "named" ? [""] : [...ENDINGS, "/main.go"];
      const found = endings.map((ending) => path + ending).find((each) => this.tree.has(each));
      // A program that is not known here may run it, as in `$PYTHON scripts/lint.py`.
      if (how === "named" && found && isCode(found) && isInToolFolder(found)) await this.file(found, place, false);
      // A file that a command only names, and that main does not have, is the order's product.
      if (how === "named" && !(found && (place.top || (isSettings(found) && isTooling(found))))) continue;
      if (how === "named") this.files.add(path);
      else await this.file(found ?? path, place, how === "loaded" || Boolean(place.top));
    }
  }

  /** Protects a file that is run, and follows what it runs. */
  private async file(path: string, place: Place, always: boolean): Promise<void> {
    const { to, links } = await this.tree.follow(path);
    for (const link of links) this.files.add(link);
    if (!to || !this.isNew(to, place.folders, always)) return;
    if (!always && !this.ownersRights) {
      if (isProduct(to) || isNamedAsTest(to) || isOrdinaryTest(to, await this.tree.text(to))) return;
    }
    this.files.add(to);
    const text = await this.tree.text(to);
    const near = { folders: [...new Set([...place.folders, posix.dirname(to)])].sort() };
    if (text.includes("\0")) return;
    if (isShell(to, text)) await this.shell(text, near);
    else await this.namedIn(to, text, near);
  }

  /** A runner's config is read for the files that it loads. */
  async config(path: string, text: string): Promise<void> {
    await this.namedIn(path, text, { folders: [...new Set([posix.dirname(path), "."])] });
  }

  private async namedIn(path: string, text: string, place: Place): Promise<void> {
    const { loaded, tools, commands } = mentionsIn(this.tree, path, text, place.folders);
    for (const file of loaded) await this.file(file, place, true);
    for (const file of tools) await this.file(file, place, false);
    for (const line of commands) await this.shell(line, place);
  }

  /** `python -m pytest` would take a `pytest.py` in the folder for the real one. */
  private async pythonModule(name: string, place: Place): Promise<void> {
    for (const path of this.pathsFor(name.replaceAll(".", "/"), place)) {
      const isOwn = this.tree.has(`${path}/__init__.py`);
      for (const file of [`${path}.py`, `${path}/__main__.py`, ...(isOwn ? [] : [`${path}/__init__.py`])])
        await this.file(file, place, false);
    }
  }

  private foldersNamed(words: string[], place: Place): string[] {
    const named = words.flatMap((word, at) => {
      const [, option = words[at - 1] ?? "", value = word] = /^([\w-]+)=(.*)/.exec(word) ?? [];
      return FOLDER_OPTION.test(option) ? this.pathsFor(value, place) : [];
    });
    return named.length ? named : place.folders;
  }

  private async packageScripts(words: string[], place: Place): Promise<void> {
    const above = (folder: string): string =>
      folder === "." || this.tree.has(`${folder}/package.json`) ? folder : above(posix.dirname(folder));
    const manifests = words.some((word) => EVERY_PACKAGE.test(word))
      ? this.tree.paths().filter((path) => posix.basename(path) === "package.json")
      : this.foldersNamed(words, place).flatMap((folder) =>
          ["package.json", "deno.json"].map((name) => posix.join(above(folder.replace(/\/$/, "")), name)),
        );
    const called = words.slice(1).flatMap((word) => {
      if (/^(ci|i|install)$/.test(word)) return [word, "install", "prepare"];
      return /^(t|tst)$/.test(word) ? "test" : word.replace(/^(npm|pnpm|yarn):/, "");
    });
    const patterns = called.flatMap((name) => (/^[\w:.*-]+$/.test(name) ? [`pre${name}`, name, `post${name}`] : []));
    const isCalled = patterns.length ? picomatch(patterns) : () => false;
    for (const manifest of manifests)
      for (const [name, script] of scriptsIn(await this.tree.text(manifest)))
        if (isCalled(name)) await this.shell(script, { folders: [posix.dirname(manifest)] });
  }

  private async recipes(program: string, words: string[], place: Place): Promise<void> {
    const given = words.flatMap((word, at) =>
      /^(-f|--file|--justfile)$/.test(words[at - 1] ?? "") ? word : (/^--(?:make)?file=(.*)/.exec(word)?.[1] ?? []),
    );
    const isTarget = (word: string, at: number) =>
      !/^-|=|^\d*$/.test(word) && !given.includes(word) && !FOLDER_OPTION.test(words[at - 1] ?? "");
    const targets = words.filter(isTarget);
    for (const folder of this.foldersNamed(words, place)) {
      if (!this.isNew(program, folder, given, targets)) continue;
      const here = { folders: [folder] };
      const files = new Set(
        (given.length ? given : (RECIPE_FILES.get(program) ?? [])).map((name) => posix.join(folder, name)),
      );
      let text = "";
      for (const file of files) {
        const { to, links } = await this.tree.follow(file);
        for (const path of [...links, to ?? file]) this.files.add(path);
        const own = await this.tree.text(to ?? file);
        text += `${own}\n`;
        for (const path of includesOf(own).flatMap((name) => this.pathsFor(name.replace(/\$\((\w+)\)/g, "$$$1"), here)))
          for (const each of path.includes("*") ? this.tree.matching(path) : [path]) files.add(each);
      }
      const { lines, needs } = recipesFor(text, targets);
      for (const line of lines) await this.shell(line, here);
      const phony = program.endsWith("make") ? phonyTargets(text) : needs;
      for (const path of needs.filter((name) => !phony.includes(name)).map((name) => posix.join(folder, name)))
        if (![...this.tree.paths()].some((each) => `${each}/`.startsWith(`${path}/`))) this.targets.add(path);
      for (const need of needs.filter(isShellScript)) await this.use(need, here, "run");
    }
  }
}

/** The `scripts` of a package.json, or the `tasks` of a deno.json. */
function scriptsIn(manifest: string): Map<string, string> {
  try {
    const { scripts, tasks, wireit } = JSON.parse(manifest.trim() || "{}");
    const entries = Object.entries<{ command?: unknown } | null>({ ...tasks, ...scripts, ...wireit });
    return new Map(entries.map(([name, script]) => [name, String(script?.command ?? script)]));
  } catch {
    return new Map();
  }
}
