import type { Forge } from "@/lib/forge";
import { committerEnv, git, splitOutput } from "@/lib/git";
import { branchOf, type RunContext } from "../context";

/** GitHub commits under this address for whoever has edited a file on its site. */
const THE_FORGE = "noreply@github.com";

/** With a token of a second account, the owner is still the one whose repo it is. */
export async function ownersLogins(forge: Forge): Promise<string[]> {
  return [await forge.pulls.login(), forge.address.repo.split("/")[0]].flatMap((login) => login?.toLowerCase() || []);
}

/** The commits of a run's branch that neither the owner nor Chief has made, by their names and addresses. */
export async function commitsOfOthers({ repo, run }: RunContext, forge: Forge) {
  const { base, head } = branchOf(run);
  const log = await git(repo, ["log", "-z", "--format=%H%n%cn%n%ce%n%an%n%ae%n%s", head.commit, `^${base}`, "--"]);
  const commits = splitOutput(log, "\0").map((text) => {
    const [hash = "", committer = "", address = "", author = "", authors = "", subject = ""] = text.split("\n");
    const [name, email] = address === THE_FORGE ? [author, authors] : [committer, address];
    return { hash, name, email: email.toLowerCase(), subject };
  });
  const identity = await git(repo, ["var", "GIT_COMMITTER_IDENT"], { env: await committerEnv(repo) });
  const [, ownName, ownEmail] = /^(.*) <(.*)>/.exec(identity) ?? [];
  const unknown = commits.filter(({ name, email }) => name !== ownName && email !== ownEmail?.toLowerCase());
  const logins = unknown.length ? await ownersLogins(forge) : [];
  // Both forges hide an address as LOGIN@noreply.HOST, GitHub with a number and `users.` before.
  const loginOf = (email: string) => /^(?:\d+\+)?(.+)@(?:users\.)?noreply\./.exec(email)?.[1] ?? "";
  return unknown.filter(({ name, email }) => !logins.includes(name.toLowerCase()) && !logins.includes(loginOf(email)));
}
