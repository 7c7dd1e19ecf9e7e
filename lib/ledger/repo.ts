import { createHash } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git, gitOrNull, type Repo, splitOutput } from "@/lib/git";
import type { Chief } from "@/lib/store";

/** File name in orders/ to git's id of its content. */
export type Blobs = Map<string, string>;

/** The owner's git settings stay out: a line-end conversion or a global ignore would change what is kept. */
const ISOLATED_GIT_ENV = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Chief",
  GIT_AUTHOR_EMAIL: "chief@localhost",
  GIT_COMMITTER_NAME: "Chief",
  GIT_COMMITTER_EMAIL: "chief@localhost",
};

export const ordersFolder = ({ home }: Chief) => join(home.ledger, "orders");
export const gitFolder = ({ home }: Chief) => join(home.ledger, ".git");

export async function openRepo(chief: Chief): Promise<Repo> {
  const gitDir = gitFolder(chief);
  const location = { dir: chief.home.ledger, env: { ...chief.env, ...ISOLATED_GIT_ENV } };
  const exclude = join(gitDir, "info", "exclude");
  mkdirSync(ordersFolder(chief), { recursive: true });
  if (!existsSync(exclude)) {
    await git(location, ["init", "--quiet", "--template=", "--initial-branch=main", "--object-format=sha1"]);
    mkdirSync(join(gitDir, "info"), { recursive: true });
    writeFileSync(join(gitDir, "info", "attributes"), "* -text -filter -ident diff\n");
    // Editors leave swap files and locks beside what they open.
    writeFileSync(exclude, "/orders/*\n!/orders/*.md\n/orders/.#*\n/orders/*/\n.DS_Store\n");
  }
  // Named outright, or a damaged ledger would commit to a dotfiles repo further up.
  return { ...location, gitDir };
}

export function blobIdOf(content: Buffer): string {
  return createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
}

/** Stages the files as they are on disk. */
export async function stageFiles(repo: Repo): Promise<Blobs> {
  await git(repo, ["add", "--all", "--", "orders"]);
  const entries = splitOutput(await git(repo, ["ls-files", "--stage", "-z", "--", "orders"]), "\0");
  return new Map(
    entries.flatMap((entry): [string, string][] => {
      const [, blob, file] = /^\d+ (\w+) \d\torders\/([^/]+\.md)$/s.exec(entry) ?? [];
      return blob && file ? [[file, blob]] : [];
    }),
  );
}

/** Commits what is staged, if anything is. */
export async function commitStaged(repo: Repo, message: string): Promise<void> {
  if ((await gitOrNull(repo, ["diff", "--cached", "--quiet"])) !== null) return;
  await git(repo, ["commit", "--quiet", "--cleanup=whitespace", "--file=-"], { input: message });
}
