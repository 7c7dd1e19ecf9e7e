import { posix } from "node:path";
import type { CommitFiles } from "@/lib/git";
import { isCode, isInTestFolder, isInToolFolder, isSettings, isShellScript, isTooling } from "./conventions";

/** Keys in the config of a runner or a package manager whose files it loads. */
const LOADING_KEY =
  /\b(?:setupFiles\w*|global(?:-setup|Setup|Teardown)|require|import(?=["']?\s*[:=])|loader|\w*[pP]npmfile|script-?[sS]hell|yarnPath|reporters?|testEnvironment|testRunner|testSequencer|runner|preset|extends|preload)["']?\s*[:= ]\s*(\[[^\]]*\]|(?:- +\S+\s+)+|\S+)/g;
const NODE_OPTIONS = /\bnode-?options["']?\s*[:=](.*)/gi;

const COMMAND = /\b(npm|pnpm|yarn|bun run|deno task|node --run|make|just)[ =][\w :=./-]+/g;
/** What stands between the words in `spawn("npm", ["run", "lint"])`. */
const BETWEEN_WORDS = /["']\s*,\s*\[?\s*["']/g;

/** What an import may leave off. */
export const ENDINGS = ["", ".js", ".ts", ".mjs", ".cjs", ".mts", ".json", ".py", ".rb", "/index.js", "/index.ts"];

const tokensOf = (text: string) => text.replaceAll("<rootDir>", ".").match(/[\w@./-]{2,200}/g) ?? [];

/**
 * What a file that is not shell names, read without parsing its language: the files that it has a runner load, other
 * tools, and what look like commands. Paths are tried from each of `folders`.
 */
export function mentionsIn(tree: CommitFiles, path: string, text: string, folders: string[]) {
  const own = posix.dirname(path);
  const find = (token: string, endings: string[], from = folders) =>
    from
      .map((folder) => posix.join(folder, token))
      .flatMap((each) => [each, each.replace(/\.js$/, ".ts"), ...endings.map((ending) => each + ending)])
      .filter((file) => tree.has(file) && (isCode(file) || isSettings(file) || /^(bin|scripts?)\//.test(file)));

  const isConfig = isSettings(path) || /config|\.rspec/.test(path);
  const values = isConfig ? [...text.matchAll(LOADING_KEY), ...text.matchAll(NODE_OPTIONS)] : [];
  const plugins = /^pytest_plugins\s*=\s*([[(][^\])]*|.*)/m.exec(text)?.[1]?.replaceAll(".", "/") ?? "";
  const loaded = [...values.map(([, value = ""]) => value), plugins]
    .flatMap(tokensOf)
    .flatMap((token) => find(token, ENDINGS, [...folders, posix.join(own, "spec")]));

  const imports = [...text.matchAll(/^\s*(?:from|import|require_relative)\s+["']?([\w./]+)/gm)];
  const modules = imports.map(([, name = ""]) => (path.endsWith(".py") ? name.replaceAll(".", "/") : name));
  const isTool = (file: string) => {
    if (isShellScript(file) || isInToolFolder(file) || /^bin\/[^.]+$/.test(file)) return true;
    const beside = posix.dirname(file) === own;
    // Beside a config, `vite.shared.ts` is a tool and `config.py` is the product.
    return isTooling(file) && (isInTestFolder(file) || (beside && /\.\w+\.\w+$/.test(file)));
  };
  const tools = [...new Set([...tokensOf(text), ...modules])]
    .flatMap((token) => find(token, token.startsWith(".") || modules.includes(token) ? ENDINGS : []))
    .filter(isTool);
  return { loaded, tools, commands: text.replace(BETWEEN_WORDS, " ").match(COMMAND) ?? [] };
}
