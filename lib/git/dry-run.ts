import { accessSync, constants, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { expandPath } from "@/lib/home";
import { MINUTE, tailOf } from "@/lib/text";
import { type Branch, findBranch } from "./branch";
import { resolveCommit } from "./history";
import { commonDirOf, gitDirOf } from "./layout";
import type { Upstream } from "./remote";
import { GitError, git, gitOrNull, type Repo, splitOutput, tryGit } from "./run";

/** The owner is waiting for the answer. */
const shortTimeout = (signal?: AbortSignal) =>
  AbortSignal.any([AbortSignal.timeout(2 * MINUTE), ...(signal ? [signal] : [])]);

/** Like `fetchTip`, but no ref moves: git only stores the commits that it lacked. */
export async function peekTip(repo: Repo, { remote, ref }: Upstream, signal?: AbortSignal): Promise<string | null> {
  const options = { signal: shortTimeout(signal) };
  const listed = await tryGit(repo, ["ls-remote", "--", remote, ref], options);
  if (listed.code !== 0) throw new GitError(["fetch"], listed.err);
  const [tip] = splitOutput(listed.out, "\n").flatMap((line) => (line.endsWith(`\t${ref}`) ? line.split("\t") : []));
  if (!tip) return null;
  const flags = ["--quiet", "--refmap=", "--no-write-fetch-head", "--no-tags", "--no-prune", "--no-recurse-submodules"];
  if (!(await resolveCommit(repo, tip))) await git(repo, ["fetch", ...flags, "--", remote, ref], options);
  return tip;
}

/** Like `fastForward`, and moves nothing. Where main is checked out, `inTheWay` has said all that can be known. */
export async function dryFastForward(repo: Repo, main: Branch, commit: string): Promise<string | null> {
  if (main.checkout) return null;
  const flags = ["--dry-run", "--no-write-fetch-head", "--no-tags", "--no-prune", "--no-recurse-submodules"];
  const { err } = await tryGit(repo, [
    "-c",
    "protocol.file.allow=always",
    "fetch",
    ...flags,
    ".",
    `${commit}:refs/heads/${main.name}`,
  ]);
  return /refusing to fetch into/i.test(err) ? `a rebase or bisect of ${main.name} is half finished` : null;
}

export interface DryPushResult {
  /** `unsure`: a hook is there, and may refuse it. */
  verdict: "accepted" | "unsure" | "refused";
  /** What was found, and what was not tried. */
  text: string;
}

/** What can be known of a push without making it. Git's dry run stops before the remote judges the commits. */
export async function dryRunPush(
  repo: Repo,
  { remote, ref }: Upstream,
  commit: string,
  signal?: AbortSignal,
): Promise<DryPushResult> {
  const refused = (why: string): DryPushResult => ({
    verdict: "refused",
    text: `A push to ${remote} will be refused: ${why}`,
  });
  const flags = ["--dry-run", "--no-follow-tags", "--recurse-submodules=no", "--no-verify", "--quiet"];
  const args = ["-c", `remote.${remote}.mirror=false`, "push", ...flags, "--", remote, `${commit}:${ref}`];
  const { code, err } = await tryGit(repo, args, { signal: shortTimeout(signal) });
  if (code !== 0) return refused(tailOf(err.replace(/^hint:.*\n?/gm, ""), 600));

  const urls = splitOutput(await git(repo, ["remote", "get-url", "--push", "--all", "--", remote]), "\n");
  const hooks: string[] = [];
  for (const dir of urls.flatMap((url) => localRemotePath(repo, url) ?? [])) {
    // Under `safe.bareRepository`, git enters a bare repo only if it is named.
    const theirs = { dir, env: repo.env, gitDir: gitDirOf(dir) };
    const gitDir = commonDirOf(dir);
    const why = await refusalOnDisk(theirs, gitDir, ref);
    if (why) return refused(why);
    hooks.push(...(await refusingHooks(theirs, gitDir)));
  }
  const passed = `A dry push to ${remote} passed`;
  return hooks.length
    ? { verdict: "unsure", text: `${passed}, but did not run ${hooks.join(" or ")}, which may refuse the real one.` }
    : { verdict: "accepted", text: `${passed}. It cannot try a server's hooks or branch protection.` };
}

/** The folder of a remote on this machine's disks. */
function localRemotePath({ dir, env }: Repo, url: string): string | undefined {
  if (/^[^/]*:/.test(url) && !url.startsWith("file://")) return undefined;
  const path = url.startsWith("file://") ? fileURLToPath(url) : expandPath(url, env.HOME ?? "/", dir);
  return [path, `${path}.git`].find((each) => existsSync(each));
}

function allows(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

async function refusalOnDisk(theirs: Repo, gitDir: string, ref: string): Promise<string | null> {
  const written = ["objects", "refs/heads"].map((name) => join(gitDir, name));
  const readOnly = written.find((folder) => existsSync(folder) && !allows(folder, constants.W_OK));
  if (readOnly) return `${readOnly} is read-only.`;
  const lock = join(gitDir, `${ref}.lock`);
  if (existsSync(lock)) return `${lock} exists. If no git is running there, delete it.`;

  const rules = (await gitOrNull(theirs, ["config", "--get-regexp", "^(receive|transfer)\\.hiderefs$"])) ?? "";
  const rule = splitOutput(rules, "\n")
    .map((line) => line.slice(line.indexOf(" ") + 1))
    .findLast((each) => `${ref}/`.startsWith(`${each.replace(/^!?\^?|\/$/g, "")}/`));
  if (rule && !rule.startsWith("!")) return `its \`hideRefs\` setting hides ${ref}.`;

  const branch = await findBranch(theirs, ref.replace("refs/heads/", ""));
  if (!branch?.checkout || !existsSync(branch.checkout)) return null;
  const policy = (await gitOrNull(theirs, ["config", "receive.denyCurrentBranch"])) ?? "refuse";
  if (/^(ignore|warn|false|no|off|0)$/i.test(policy)) return null;
  const checkedOut = `${branch.name} is checked out in ${branch.checkout}`;
  if (!/^updateInstead$/i.test(policy)) return `${checkedOut}. Push to a bare repo, or switch branch there.`;
  const edits = await git({ dir: branch.checkout, env: theirs.env }, ["status", "--porcelain", "--untracked-files=no"]);
  return edits ? `${checkedOut}, which has uncommitted changes.` : null;
}

async function refusingHooks(theirs: Repo, gitDir: string): Promise<string[]> {
  // The last value is Chief's own, which turns hooks off.
  const paths = splitOutput(
    (await gitOrNull(theirs, ["config", "--type=path", "--get-all", "core.hooksPath"])) ?? "",
    "\n",
  );
  const folder = resolve(gitDir, paths.at(-2) ?? "hooks");
  return ["pre-receive", "update", "reference-transaction"]
    .map((name) => join(folder, name))
    .filter((file) => allows(file, constants.X_OK));
}
