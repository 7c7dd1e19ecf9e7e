import { type Repo, splitOutput, tryGit } from "@/lib/git";

const HARMLESS = "^(user\\.(name|email)|init\\.defaultbranch|core\\.(autocrlf|eol))$";

/** As much of the owner's global git settings as a test needs to make a repo and commit in it, as a config file. */
export async function harmlessGitConfig(repo: Repo): Promise<string> {
  const { out } = await tryGit(repo, ["config", "--global", "--includes", "-z", "--get-regexp", HARMLESS]);
  return splitOutput(out, "\0")
    .map((entry) => {
      const [, section, key, value = ""] = /^(\w+)\.(\w+)\n?(.*)/s.exec(entry) ?? [];
      return `[${section}]\n${key} = ${JSON.stringify(value)}\n`;
    })
    .join("");
}
