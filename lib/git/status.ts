import { GitError, type Repo, splitOutput, tryGit } from "./run";

export interface FileChange {
  path: string;
  kind: "tracked" | "untracked" | "ignored";
  deleted: boolean;
}

export interface GitStatus {
  commit: string;
  /** "(detached)" without one. */
  branch: string;
  staged: boolean;
  changes: FileChange[];
  /** Git passed over something that it may not read. */
  incomplete: boolean;
}

/** How many fields come before the path in each kind of porcelain v2 line. */
const FIELDS: Record<string, number> = { "1": 8, u: 10, "?": 1, "!": 1 };

/** Never looks inside a submodule, whose own config could make git run a program. */
export const STATUS_ARGS = [
  ...["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"],
  ...["--untracked-files=all", "--ignore-submodules=dirty"],
];

export async function statusOf(repo: Repo, options: { ignored?: boolean } = {}): Promise<GitStatus> {
  const args = [...STATUS_ARGS, ...(options.ignored ? ["--ignored=matching"] : [])];
  const { code, out, err } = await tryGit(repo, args);
  if (code !== 0) throw new GitError(args, err);
  return { ...parseGitStatus(out), incomplete: err.includes("Permission denied") };
}

/** Reads what git prints for `STATUS_ARGS`. */
export function parseGitStatus(out: string): Omit<GitStatus, "incomplete"> {
  const status = { commit: "", branch: "", staged: false, changes: [] as FileChange[] };
  for (const line of splitOutput(out, "\0")) {
    const words = line.split(" ");
    const [type = "", second = "", third = ""] = words;
    if (type === "#") {
      if (second === "branch.oid") status.commit = third;
      if (second === "branch.head") status.branch = third;
      continue;
    }
    const kind = type === "?" ? "untracked" : type === "!" ? "ignored" : "tracked";
    status.staged ||= kind === "tracked" && (!second.startsWith(".") || second === ".A");
    status.changes.push({
      kind,
      deleted: type === "1" && second.endsWith("D"),
      path: words.slice(FIELDS[type]).join(" "),
    });
  }
  return status;
}
