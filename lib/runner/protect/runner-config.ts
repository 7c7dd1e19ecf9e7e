import { posix } from "node:path";
import picomatch from "picomatch";
import { withoutText } from "../test-evidence/source-text";
import { isTestData } from "../test-evidence/test-files";
import { isInTestFolder } from "./conventions";
import { packageParts, pnpmWorkspaceParts } from "./package-settings";

const named = (names: string[]) =>
  picomatch(
    names.map((name) => `**/${name}`),
    { dot: true, nocase: true },
  );

/** Files that a test runner finds by itself, and that say which tests run or what counts as a pass. */
export const isRunnerConfig = named([
  ...["vitest.{config,workspace,projects,setup}.*", "vitest.*.config.*", "jest.{config,setup}.*", "jest.*.config.*"],
  ...[
    "jest-preset.*",
    ".mocharc*",
    "mocha.opts",
    "{ava,playwright,cypress,web-test-runner,nyc}.config.*",
    "node.config.json",
  ],
  ...["{karma,wdio}.conf.*", "jasmine.{json,js,mjs}", ".{tap,nyc,c8}rc*", "src/setupTests.*"],
  ...["conftest.py", "{,.}pytest.{ini,toml}", "tox.{ini,toml}", "noxfile.py", ".coveragerc", "{site,user}customize.py"],
  ...["{site,user}customize/**", "*.{dist,egg}-info/entry_points.txt", "{_pytest,pluggy}/__init__.py"],
  ...["{test,tests}/{setup,bootstrap}.{js,cjs,mjs,ts,php}", "setup_suite.bash", "{spec,test}_helper.{bash,sh,exs}"],
  ...["{spec,test}/helper.rb", "features/support/env.rb", "minitest/*_plugin.rb"],
  ...["go.work", ".config/nextest.toml", "rust-toolchain{,.toml}"],
  ...[".rspec{,-local}", "{spec,rails,test}_helper.rb", ".simplecov", "cucumber.y{,a}ml", ".batsrc", ".shellspec"],
]);

/** The settings of other tools count where the check runs that tool. */
const TOOLS: [tools: string[], files: string[]][] = [
  [["vitest"], ["vite.config.*"]],
  [["jest"], ["babel.config.*", ".babelrc*"]],
  [["tsc", "vue-tsc"], ["tsconfig*.json"]],
  [["eslint"], ["eslint.config.*", ".eslintrc*", ".eslintignore"]],
  [["biome"], ["biome.json{,c}"]],
  [["prettier"], [".prettierrc*", "prettier.config.*", ".prettierignore"]],
  [["turbo", "nx", "lerna"], ["{turbo,nx,lerna,project}.json"]],
  [["deno"], ["deno.json{,c}"]],
  [["ruff"], ["{,.}ruff.toml"]],
  [
    ["mypy", "pyright"],
    ["{,.}mypy.ini", "pyrightconfig.json"],
  ],
  [
    ["flake8", "pylint"],
    [".flake8", "{,.}pylintrc"],
  ],
  [["golangci-lint"], [".golangci.*"]],
  [["clippy"], ["{,.}clippy.toml"]],
  [["rubocop"], [".rubocop*.yml"]],
];

export function isToolConfig(words: Set<string>): (path: string) => boolean {
  const files = TOOLS.flatMap(([tools, names]) => (tools.some((tool) => words.has(tool)) ? names : []));
  return files.length ? named(files) : () => false;
}

/** What the usual checks of a commit message read. */
export const isCommitCheckConfig = named([
  ...["commitlint.config.*", "{.,.config/}commitlintrc*", ".gitlint", "{,.}cz.{toml,json,yaml}", "cog.toml"],
  ...["{,.}committed.toml", ".conform.yaml"],
]);

const PYTHON_RUNNERS = "pytest|coverage|tox|poe|taskipy|hatch\\.envs|pdm\\.scripts";

/** The parts of a file that are a runner's config, by a name for the owner. The rest of it is an order's to change. */
export function runnerParts(path: string, words: Set<string>): ((text: string) => Record<string, unknown>) | undefined {
  const linters = ["ruff", "mypy", "pyright", "pylint", "flake8", "commitizen"].filter((tool) => words.has(tool));
  const python = [PYTHON_RUNNERS, ...linters].join("|");
  const name = posix.basename(path);
  const settings = (keys: RegExp) => (text: string) => ({ "test settings": linesUnder(text, keys) });
  if (name === "package.json") return (text) => packageParts(text, words.has("commitlint") ? ["commitlint"] : []);
  if (name === "pyproject.toml") return settings(new RegExp(`^tool$|^tool\\.(${python})\\b|\\bpytest11\\b`));
  if (name === "setup.cfg") return settings(new RegExp(`^(tool:)?(aliases|${python})\\b|\\bpytest11\\b`));
  if (name === "Cargo.toml")
    return settings(
      /^(test|profile\.(test|dev))\b|^workspace\.(members|default-members|exclude)$|\.(test|doctest|harness|autotests)$|^lib$/,
    );
  if (name === "pnpm-workspace.yaml") return pnpmWorkspaceParts;
  if (/^vite\.config\./.test(name))
    return (text) => ({ "test settings": /\btest["']?\s*:/.test(text) ? text : undefined });
  // `go test ./...` passes over a folder that has become a module of its own, or that go.mod ignores.
  if (name === "go.mod")
    return (text) => ({
      "a module of its own": path !== name && text !== "",
      ignore: text.match(/^ignore\s*(\([^)]*\)|.*)/gm),
    });
  if (name.endsWith("_test.go"))
    return (text) => ({ TestMain: goFunctions(text, "TestMain"), init: goFunctions(text, "init") });
  // A helper loads all of these by a pattern. Shared examples and factories among them are ordinary.
  if (/(^|\/)(spec|test)\/support\/.*\.rb$/.test(path))
    return (text) => ({ "test settings": /\b(RSpec\.configur|Minitest\.\w)/.test(text) ? text : undefined });
  if (name === "__init__.py")
    return (text) => {
      if (/\bload_tests\b/.test(text)) return { load_tests: text };
      // Python runs it before any test of its folder, though none of them names it.
      const runs = isInTestFolder(path) && !isTestData(path) && /[^\s"]/.test(withoutText(path, text));
      return { "code that runs before the tests": runs ? text : undefined };
    };
  return undefined;
}

function goFunctions(text: string, name: string): string[] | null {
  return text.match(new RegExp(String.raw`^[ \t]*func\s+${name}\b([^\n]*\}\s*?$|.*?(^\}|$(?![^])))`, "gms"));
}

/** The lines of a TOML or INI file whose full key, with that of its section, matches. */
function linesUnder(text: string, keys: RegExp): string[] {
  const bare = (key: string) => key.replace(/[\s"']/g, "");
  let [section, key] = ["", ""];
  return text.split("\n").flatMap((raw) => {
    const line = raw.trim();
    const header = /^\[\[?([\w\s"'.:*-]+)\]\]?\s*(#.*)?$/.exec(line)?.[1];
    const name = /^([\w\s"'.-]+?)\s*=/.exec(line)?.[1];
    if (header) section = bare(header);
    else if (name) key = [section, bare(name)].filter(Boolean).join(".");
    else if (!key.startsWith(section)) key = `${section}.`;
    return !header && line && !line.startsWith("#") && keys.test(key) ? `${key} ${line}` : [];
  });
}
