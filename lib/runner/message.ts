import { git, type Repo } from "@/lib/git";

interface Owned {
  orderId: string;
  id: number;
}

const prefixOf = (run: Owned) => `Chief-Order: ${run.orderId} (run ${run.id}, `;

/**
 * A commit message with the line by which the run's commit is known after a rebase, a cherry-pick or a squash.
 * The line names the tree, so that an earlier round's commit is not taken for this one.
 */
export function withTrailer(text: string, run: Owned, tree: string): string {
  return `${text.replaceAll("\0", "").trim()}\n\n${prefixOf(run)}${tree.slice(0, 8)})\n`;
}

/** A commit taken apart. It has no trailer unless Chief made it for this run. */
export async function readCommit(repo: Repo, commit: string, run: Owned) {
  const [tree = "", parents = "", ...lines] = (
    await git(repo, ["log", "-1", "--format=%T%n%P%n%B", commit, "--"])
  ).split("\n");
  const trailer = lines.findLast((line) => line.startsWith(prefixOf(run)));
  return {
    tree,
    parents: parents.split(" "),
    trailer,
    text: lines
      .filter((line) => line !== trailer)
      .join("\n")
      .trim(),
  };
}
