import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  commitThatAdds,
  commonDirOf,
  type GitObject,
  git,
  HUGE_BYTES,
  newObjects,
  type Repo,
  readObjects,
  splitOutput,
  tryGit,
} from "@/lib/git";
import { certainSecretsOf, type ProjectContext } from "@/lib/jobs";
import { maskSecrets } from "@/lib/process";
import { findKeyShapes, type Recognised } from "./key-shapes";

/** It never holds the secret. */
export interface SecretFinding {
  what: string;
  commit: string;
  /** Null: it is in the commit's message. */
  path: string | null;
  line: number;
  /** Whether the files that ship still have it. */
  inTree: boolean;
  key: string;
}

const MAX_FINDINGS = 20;

/**
 * Reads every commit message and every version of a file that `commit` has and `out` have not. What those have in their
 * files is out already, and no finding. `tooLarge` are the files that it did not read.
 */
export async function scanForSecrets(ctx: ProjectContext, commit: string, out: string[], allowed: Set<string>) {
  const { chief, config, project, repo } = ctx;
  const known = certainSecretsOf(config, chief.env, { name: project, path: repo.dir });
  const objects = await newObjects(repo, [commit], out);
  const tooLarge = objects.flatMap(({ bytes, path }) => (bytes > HUGE_BYTES ? path : []));
  const found = new Map<string, Recognised & { object: GitObject; line: number }>();

  // Newest first, so that what stays of each secret is its first appearance.
  for await (const [object, stored] of readObjects(
    repo,
    objects.filter(({ bytes }) => bytes <= HUGE_BYTES),
  )) {
    ctx.signal.throwIfAborted();
    const text = contentOf(repo, stored, () => tooLarge.push(object.path)).toString();
    for (const secret of await recognise(known, text, object.path))
      found.set(secret.value, {
        ...secret,
        object,
        line: text.slice(0, text.indexOf(secret.value)).split("\n").length,
      });
  }

  const findings = await findInNames(ctx, known, commit, out, allowed);
  for (const { what, value, object, line } of found.values()) {
    const key = keyOf(value);
    if (findings.length >= MAX_FINDINGS) break;
    if (allowed.has(key) || (await hasText(repo, out, value))) continue;
    const inTree = await hasText(repo, [commit], value);
    // Without a push, only the files go out.
    if (!inTree && !ctx.settings.push) continue;
    const path = object.type === "blob" ? maskSecrets(object.path, [...found.keys(), ...known.keys()]) : null;
    findings.push({ what, commit: await commitThatAdds(repo, commit, out, object), path, line, inTree, key });
  }
  return { findings, commits: objects.filter(({ type }) => type === "commit").length, tooLarge };
}

const keyOf = (value: string) => `secret:${hash("sha256", value)}`;

type Known = ReturnType<typeof certainSecretsOf>;

async function recognise(known: Known, text: string, path: string): Promise<Recognised[]> {
  const own = [...known].flatMap(([value, name]) =>
    text.includes(value)
      ? { what: name ? `the value of ${name}` : "a secret from your settings or copied files", value }
      : [],
  );
  return [...(text.includes("\0") ? [] : await findKeyShapes(text, path)), ...own];
}

async function findInNames(
  { repo, settings }: ProjectContext,
  known: Known,
  tip: string,
  out: string[],
  allowed: Set<string>,
) {
  const range = [tip, ...out.map((commit) => `^${commit}`)];
  const added = await git(repo, [
    "log",
    "-z",
    "--format=",
    "--name-only",
    "--no-renames",
    "--diff-filter=A",
    ...range,
    "--",
  ]);
  const paths = splitOutput(added, "\0");
  const findings: SecretFinding[] = [];
  for (const { what, value } of await recognise(known, paths.join("\n"), "")) {
    const path = paths.findLast((each) => each.includes(value));
    if (!path || allowed.has(keyOf(value))) continue;
    const inTree = (await git(repo, ["ls-tree", tip, "--", path])) !== "";
    const commit = splitOutput(await git(repo, ["rev-list", ...range, "--", path]), "\n").at(-1) ?? tip;
    if (inTree || settings.push)
      findings.push({
        what: `${what}, in the file's name`,
        commit,
        path: maskSecrets(path, [value]),
        line: 1,
        inTree,
        key: keyOf(value),
      });
  }
  return findings;
}

/** A file in LFS is pushed too. */
function contentOf(repo: Repo, stored: Buffer, onTooLarge: () => void): Buffer {
  const pointer = /^version https:\/\/git-lfs.*\noid sha256:((\w\w)(\w\w)\w{60})\nsize (\d+)/;
  const [, id, first = "", second = "", bytes] = pointer.exec(stored.subarray(0, 200).toString()) ?? [];
  if (!id) return stored;
  const file = join(commonDirOf(repo.dir), "lfs/objects", first, second, id);
  if (Number(bytes) > HUGE_BYTES) onTooLarge();
  return Number(bytes) <= HUGE_BYTES && existsSync(file) ? readFileSync(file) : stored;
}

/** By its longest line, which for a private key is none of those that all such keys share. */
async function hasText(repo: Repo, commits: string[], value: string): Promise<boolean> {
  if (commits.length === 0) return false;
  const longest = value.split(/\r?\n/).reduce((a, b) => (b.length >= a.length ? b : a));
  return (
    (await tryGit(repo, ["grep", "--quiet", "--fixed-strings", "-f", "-", ...commits, "--"], { input: longest }))
      .code === 0
  );
}

/** For a commit's own words, which may be where the secret is. */
export async function withoutSecrets({ secrets }: ProjectContext, text: string): Promise<string> {
  const shapes = /\S{20}/.test(text) ? await findKeyShapes(text, "") : [];
  return maskSecrets(text, [...secrets, ...shapes.map(({ value }) => value)]);
}
