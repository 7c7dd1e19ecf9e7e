import { posix } from "node:path";
import type { CommitFiles } from "@/lib/git";
import { isCode, isInTestFolder, isInToolFolder, isSettings, isShellScript, isTooling } from "./conventions";

/** Keys in a runner's config whose files it loads. */
const LOADING_KEY =
  /\b(?:setupFiles\w*|global(?:Setup|Teardown)|require|reporters?|testEnvironment|testRunner|testSequencer|runner|preset|extends|preload)["']?\s*[:= ]\s*(\[[^\]]*\]|\S+)/g;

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

  const values = isSettings(path) || /config|\.rspec/.test(path) ? [...text.matchAll(LOADING_KEY)] : [];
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
  return { loaded, tools, commands: text.match(/\b(npm|pnpm|yarn|make|just) [\w :=./-]+/g) ?? [] };
}
