import { hash } from "node:crypto";
import {
  containsCommit,
  getBranch,
  loggedTips,
  missingFrom,
  newObjects,
  pushTarget,
  resolveCommit,
  type Upstream,
} from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { readFact, writeFact } from "@/lib/store";

export interface Dropped {
  /** Commits that the remote had, and files that only such commits had. */
  commits: string[];
  files: string[];
  key: string;
}

const MAX_TIPS = 200;

function tipsOf({ chief, project }: ProjectContext, { tracking }: Upstream): string[] {
  const noted = readFact(chief, "remote-tips")?.[project];
  return noted?.tracking === tracking ? noted.tips : [];
}

function saveTips({ chief, project }: ProjectContext, { tracking }: Upstream, tips: string[]): void {
  const noted = { tracking, tips: [...new Set(tips)].slice(-MAX_TIPS) };
  writeFact(chief, "remote-tips", { ...readFact(chief, "remote-tips"), [project]: noted });
}

/** Git's own log of the upstream expires, and goes when the branch is pruned. */
export function noteRemoteTip(ctx: ProjectContext, upstream: Upstream, tip: string): void {
  saveTips(ctx, upstream, [...tipsOf(ctx, upstream), tip]);
}

/**
 * What `commit` would bring back of all that the remote once had and has dropped. It goes by files too, as a rebase or
 * a squash gives the same content a new hash. `out` are commits that are out there already.
 */
export async function findDropped(
  ctx: ProjectContext,
  upstream: Upstream,
  theirs: string | null,
  commit: string,
  out: string[],
): Promise<Dropped | null> {
  const { repo } = ctx;
  const once = [...new Set([...(await loggedTips(repo, upstream)).toReversed(), ...tipsOf(ctx, upstream)])];
  const gone = theirs
    ? await missingFrom(
        repo,
        theirs,
        once.filter((tip) => tip !== theirs),
      )
    : once;
  saveTips(ctx, upstream, theirs ? [...gone, theirs] : gone);
  if (gone.length === 0) return null;

  const dropped = new Set((await newObjects(repo, gone, out)).map(({ id }) => id));
  const back = (await newObjects(repo, [commit], out)).filter(({ id, bytes }) => bytes > 0 && dropped.has(id));
  if (back.length === 0) return null;
  return {
    commits: back.flatMap(({ id, type }) => (type === "commit" ? id : [])),
    files: [...new Set(back.flatMap(({ path }) => path || []))],
    key: `dropped:${hash(
      "sha256",
      back
        .map(({ id }) => id)
        .sort()
        .join(),
    )}`,
  };
}

/** Whether the remote once had this commit, and lacked it at the last fetch. */
export async function remoteHasDropped(ctx: ProjectContext, commit: string): Promise<boolean> {
  const { repo } = ctx;
  const upstream = pushTarget(await getBranch(repo, ctx.main));
  const theirs = await resolveCommit(repo, upstream.tracking);
  if (!theirs || (await containsCommit(repo, theirs, commit))) return false;
  const once = [...(await loggedTips(repo, upstream)), ...tipsOf(ctx, upstream)];
  return (await newObjects(repo, once, [theirs])).some(({ id }) => id === commit);
}
