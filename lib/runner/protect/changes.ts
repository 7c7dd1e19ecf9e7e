import picomatch from "picomatch";
import { ownerCommands } from "@/lib/config";
import { CommitFiles, cryptFolders, leftUnencrypted } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { quoteWord } from "@/lib/sandbox";
import { listOf } from "@/lib/text";
import { fileRoles } from "../test-evidence/test-files";
import { INSTALL_SETTINGS } from "./package-settings";
import { Reach } from "./reach";
import { isCommitCheckConfig, isRunnerConfig, isToolConfig, runnerParts } from "./runner-config";
import { canEndRun, gainsExit } from "./test-code";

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
  ...[".cursor", ".gemini"],
  ...["**/.vscode", "**/.idea", ".devcontainer*", "**/.npmrc", "**/.yarnrc*", "**/.pnpmfile.*", "bunfig.toml"],
  "**/.yarn/{releases,plugins,patches}",
  ...["**/.cargo/config*", ".gitconfig", ".ripgreprc", ".{bash,zsh}rc", ".{bash_,z,}profile"],
  // A committed file here would stand in for an installed test runner.
  ...["**/node_modules", "**/.venv"],
];

/** The paths in a diff that belong to the gates themselves. A change to one needs the owner's approval. */
export async function protectedChanges(
  { repo, settings }: Pick<ProjectContext, "repo" | "settings">,
  base: string,
  commit: string,
  paths: string[],
): Promise<string[]> {
  const [before, after] = await Promise.all([CommitFiles.of(repo, base), CommitFiles.of(repo, commit)]);
  const encryption = cryptFolders(repo.dir).length ? ["**/.gitattributes", ".git-crypt"] : [];
  // An install applies these to the packages, the test runner among them.
  const patches = before.has("package.json") ? ["patches/*.patch"] : [];
  const globs = [...ALWAYS, ...encryption, ...patches, ...settings.protect].map((glob) =>
    glob.replace(/^\.?\/|\/$/g, ""),
  );
  // As in .gitignore, a folder covers what is in it, and the owner's bare name matches at any depth.
  const anywhere = settings.protect.filter((glob) => !glob.includes("/")).map((glob) => `**/${glob}`);
  const isListed = picomatch(
    [...globs, ...anywhere].flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true, nocase: true },
  );

  // Main's files are enough to follow: to run anything else, a change has to touch one of them.
  const [check, owners] = [new Reach(before, false), new Reach(before, true)];
  for (const command of ownerCommands(settings)) await owners.command(command);
  for (const path of INSTALL_SETTINGS.filter((each) => before.has(each)))
    await owners.config(path, await before.text(path));
  const checks = settings.check !== undefined && settings.check !== "none";
  if (checks) await check.command(settings.check ?? "");
  const { commitCheck } = settings;
  if (commitCheck) await check.command(commitCheck);
  // Whatever the command is called, it may start one of these.
  if (commitCheck) check.words.add("commitlint").add("commitizen");
  for (const { run } of settings.services) await check.command(run);
  // As `NODE_OPTIONS` can load a file into any of them.
  for (const [name, value] of Object.entries(settings.env))
    if (/OPT(S|IONS)?$|^BASH_ENV$/.test(name)) await check.command(`${name}=${quoteWord(value)}`);
  const isForTool = isToolConfig(check.words);
  const isConfig = (path: string) =>
    (checks && (isRunnerConfig(path) || isForTool(path))) || (commitCheck !== undefined && isCommitCheckConfig(path));
  const isManifest = (path: string) => path === "package.json" || path === "pyproject.toml";
  const configs = checks || commitCheck ? before.paths().filter((path) => isConfig(path) || isManifest(path)) : [];
  await before.preload(configs);
  for (const path of configs) {
    if (isConfig(path)) await check.config(path, await before.text(path));
    else {
      const { scripts, config, workspaces, ...parts } = runnerParts(path, check.words)?.(await before.text(path)) ?? {};
      await check.config(path, JSON.stringify(parts));
    }
  }
  // The owner's disk may not tell `Test.sh` from `test.sh`.
  const run = new Set([...check.files, ...owners.files].map((path) => path.toLowerCase()));

  const roleOf = fileRoles(settings.tests);
  const isRead = (path: string) =>
    after.isLink(path) || runnerParts(path, check.words) || (checks && canEndRun(path, roleOf(path)));
  const read = paths.filter(isRead);
  await Promise.all([before.preload(read), after.preload(read)]);
  const touched: string[] = [];
  for (const path of paths) {
    if (isListed(path) || isConfig(path) || run.has(path.toLowerCase())) touched.push(path);
    else if ([...check.targets].some((target) => `${path}/`.startsWith(`${target}/`)))
      touched.push(`${path} (named like a make target, which it would switch off)`);
    else if (after.isLink(path) && (await after.follow(path)).to === null)
      touched.push(`${path} (a link out of the repo)`);
    else {
      const versions = () => Promise.all([textThrough(before, path), textThrough(after, path)]);
      const partsOf = runnerParts(path, check.words);
      const [was = {}, is = {}] = partsOf ? (await versions()).map(partsOf) : [];
      const parts = Object.keys({ ...was, ...is }).filter(
        (key) => JSON.stringify(was[key]) !== JSON.stringify(is[key]),
      );
      if (parts.length) touched.push(`${path} (${listOf(parts)})`);
      else if (checks && (await gainsExit(path, roleOf(path), versions)))
        touched.push(`${path} (can end the test run as passed)`);
    }
  }
  return [...touched, ...(await leftUnencrypted(repo, commit, paths)).map((path) => `${path} (not encrypted)`)];
}

async function textThrough(tree: CommitFiles, path: string): Promise<string> {
  return tree.text((await tree.follow(path)).to ?? path);
}
