import { posix } from "node:path";
import picomatch from "picomatch";
import { ownerCommands } from "@/lib/config";
import { cryptFolders, fileAt, leftUnencrypted } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { commandsIn } from "@/lib/process";

const ALWAYS = [
  ...[".github/workflows", ".github/actions", ".gitlab-ci.yml", ".circleci", ".buildkite", ".travis.yml", ".ci"],
  ...[
    ".woodpecker*",
    ".drone.yml",
    ".forgejo",
    ".gitea",
    "Jenkinsfile",
    "azure-pipelines.yml",
    "bitbucket-pipelines.yml",
  ],
  ...[".husky", ".githooks", ".git-hooks", "lefthook.y*ml", ".lefthook*", ".pre-commit-config.yaml"],
  // These decide what runs, or what is fetched, with the owner's rights.
  ...["**/.claude", ".codex", ".opencode", "opencode.json*", ".mcp.json", ".gitmodules", "**/.envrc"],
  ...["**/.vscode", "**/.idea", ".devcontainer*", "**/.npmrc", "**/.yarnrc*", ".pnpmfile.*", "bunfig.toml"],
  ...["**/.cargo/config*", ".gitconfig", ".ripgreprc", ".{bash,zsh}rc", ".{bash_,z,}profile"],
];

const RECIPES: Record<string, string[]> = {
  make: ["Makefile", "makefile", "GNUmakefile"],
  just: ["justfile", "Justfile"],
  task: ["Taskfile.yml", "Taskfile.yaml"],
  rake: ["Rakefile"],
};

const PACKAGE_MANAGER = /\b(npm|pnpm|yarn|bun)\b/;
const INTERPRETER = /^(sh|bash|zsh|dash|source|\.|exec|env|npx|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php)$/;

/** The paths in a diff that belong to the gates themselves. A change to one needs the owner's approval. */
export async function protectedChanges(
  projectContext: ProjectContext,
  base: string,
  commit: string,
  paths: string[],
): Promise<string[]> {
  const { repo, settings } = projectContext;
  const commands = ownerCommands(settings);
  const usesScripts = commands.some((command) => PACKAGE_MANAGER.test(command));
  const scripts = usesScripts ? scriptsIn(await fileAt(repo, base, "package.json")) : {};
  // Scripts are followed only where they have the owner's rights. What `npm test` runs is the tests, which orders extend.
  const named = new Map([...filesNamedBy([settings.check ?? ""], {}), ...filesNamedBy(commands, scripts)]);
  const encryption = cryptFolders(repo.dir).length ? ["**/.gitattributes", ".git-crypt"] : [];
  const globs = [...ALWAYS, ...encryption, ...settings.protect].map((glob) => glob.replace(/^\.?\/|\/$/g, ""));
  // As in .gitignore, a folder covers what is in it, and the owner's bare name matches at any depth.
  const anywhere = settings.protect.filter((glob) => !glob.includes("/")).map((glob) => `**/${glob}`);
  const matches = picomatch(
    [...globs, ...anywhere].flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true, nocase: true },
  );

  const touched: string[] = [];
  for (const path of paths) {
    const use = named.get(path);
    // A file that a command only mentions, and that main does not have, is the order's product.
    if (matches(path) || use === "run" || (use === "mentioned" && (await fileAt(repo, base, path)) !== null))
      touched.push(path);
    else if (posix.basename(path) === "package.json") {
      const [before, after] = await Promise.all([fileAt(repo, base, path), fileAt(repo, commit, path)]);
      if (JSON.stringify(scriptsIn(before)) !== JSON.stringify(scriptsIn(after))) touched.push(`${path} (scripts)`);
    }
  }
  return [...touched, ...(await leftUnencrypted(repo, commit, paths)).map((path) => `${path} (not encrypted)`)];
}

function scriptsIn(manifest: string | null): Record<string, string> {
  try {
    const scripts: Record<string, unknown> = JSON.parse(manifest?.trim() ?? "{}").scripts ?? {};
    return Object.fromEntries(
      Object.keys(scripts)
        .sort()
        .map((name) => [name, String(scripts[name])]),
    );
  } catch {
    return { unreadable: manifest ?? "" };
  }
}

/** Each file that the commands name, and those that the package scripts which they call run. */
export function filesNamedBy(commands: string[], scripts: Record<string, string>): Map<string, "run" | "mentioned"> {
  const named = new Map<string, "run" | "mentioned">();
  const all = new Set(commands);
  for (const command of all) {
    let folder = ".";
    for (const { words: own, reads, writes } of commandsIn(command)) {
      const words = [...own, ...reads, ...writes];
      const program = own.findIndex((word) => !/^(-|\w+=)/.test(word) && !INTERPRETER.test(word));
      const callsScripts = words.some((word) => PACKAGE_MANAGER.test(word));
      if (words[program] === "cd") folder = posix.join(folder, words[program + 1] ?? ".");
      for (const [index, word] of words.entries()) {
        const isRun = index === program;
        const path = posix.join(folder, word.replace(/^[\w-]+=/, "").replace(/^\$\{?PWD\}?\//, ""));
        if (isRun) named.set(path, "run");
        else if (commands.includes(command) && !named.has(path) && !isOnlyData(words[program], word))
          named.set(path, "mentioned");
        if (isRun && Object.hasOwn(RECIPES, word))
          for (const file of RECIPES[word] ?? []) named.set(posix.join(folder, file), "run");
        if (words[index - 1] === "-c") all.add(word);
        if (callsScripts) for (const script of scriptsCalled(word, scripts)) all.add(script);
      }
    }
  }
  return named;
}

/** The file that `grep` searches or `cp` ships is what the gate handles. It is no part of the gate. */
function isOnlyData(program: string | undefined, file: string): boolean {
  return /^(test|\[|grep|cat|ls|wc|echo|touch|mkdir|cp|scp|rsync)$/.test(program ?? "") && !/\.(ba|z)?sh$/.test(file);
}

function scriptsCalled(word: string, scripts: Record<string, string>): string[] {
  const names = word === "ci" || word === "install" ? ["install", "prepare"] : [word];
  const withHooks = names.flatMap((name) => [`pre${name}`, name, `post${name}`]);
  return withHooks.flatMap((name) => (Object.hasOwn(scripts, name) ? (scripts[name] ?? []) : []));
}
