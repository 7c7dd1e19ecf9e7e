import { readdirSync } from "node:fs";
import { configSchema, editConfig, readConfigText } from "@/lib/config";
import { ChiefError } from "@/lib/errors";
import { expandPath } from "@/lib/home";
import { discoverProjects, rootProblems } from "@/lib/projects";
import { changeSettings, writtenValues } from "@/lib/settings";
import type { Chief } from "@/lib/store";

// Not Documents or Desktop: looking into them makes macOS ask for permission.
const USUAL = /^(code|src|dev|developer|development|projects|repos|git|github|work|workspace|sites)$/i;

const withOnly = (root: string) => ({ ...configSchema.parse({}), roots: [root] });

/** The folders of the owner's home that usually hold repos, and do. */
export function likelyFolders({ home }: Chief): { folder: string; repos: number }[] {
  return readdirSync(home.user)
    .filter((name) => USUAL.test(name))
    .map((name) => ({
      folder: `~/${name}`,
      repos: discoverProjects(withOnly(expandPath(name, home.user, home.user)), home).length,
    }))
    .filter(({ repos }) => repos > 0)
    .sort((a, b) => b.repos - a.repos);
}

/** Adds a folder to `roots`, provided that it holds a repo. */
export function addFolder(chief: Chief, typed: string) {
  // A file manager's "copy path" adds quotes.
  const folder = typed.trim().replace(/^(["'])(.*)\1$/, "$2");
  if (!/^(\/|~(\/|$))/.test(folder))
    throw new ChiefError("invalid", "Give the folder's whole path, starting with / or ~/, such as ~/code.");
  const path = expandPath(folder, chief.home.user, "/");
  if (rootProblems(withOnly(path)).length)
    throw new ChiefError("invalid", `${path} is not a folder that Chief can read. Check the spelling.`);
  if (discoverProjects(withOnly(path), chief.home).length === 0)
    throw new ChiefError(
      "invalid",
      `There is no git repo directly in ${path}. Choose a repo, or the folder that holds your repos.`,
    );
  return changeSettings(chief, () => {
    if (chief.config().roots.includes(path)) return;
    const written = writtenValues(readConfigText(chief.home).text).roots?.split("\n").filter(Boolean) ?? [];
    editConfig(chief.home, [{ path: ["roots"], value: [...written, folder] }]);
  });
}
