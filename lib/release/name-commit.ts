import { randomBytes } from "node:crypto";
import type { Probe } from "@/lib/config";
import { git, knownCommits, splitOutput } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { passesFor } from "./probe";
import { COMMIT, type ProbeResponse, targetOf } from "./read-probe";

/** What one probe with `{commit}` says is live. */
export type Naming =
  /** More than one where it keeps old builds, or shows a history. The repo may lack a single one. */
  { says: "commits"; commits: string[] } | { says: "yes to anything" } | { says: "nothing"; answered: boolean };

export type Reader = (probe: Probe, commit: string) => Promise<ProbeResponse>;

const MAX_TRIED = 30;

/** `earlier` are commits that have been live. */
export function nameCommit(ctx: ProjectContext, read: Reader, probe: Probe, earlier: string[]): Promise<Naming> {
  return targetOf(probe).includes(COMMIT) ? tryCommits(ctx, read, probe, earlier) : findInText(ctx, read, probe);
}

/** The address itself holds the commit, so the latest ones are tried in turn. */
async function tryCommits(ctx: ProjectContext, read: Reader, probe: Probe, earlier: string[]): Promise<Naming> {
  const latest = splitOutput(await git(ctx.repo, ["rev-list", `-${MAX_TRIED}`, `refs/heads/${ctx.main}`, "--"]), "\n");
  const madeUp = randomBytes((latest[0]?.length ?? 40) / 2).toString("hex");
  const commits: string[] = [];
  for (const commit of new Set([...latest, ...earlier, madeUp])) {
    if (commits.length > 0 && commit !== madeUp && !earlier.includes(commit)) continue;
    const response = await read(probe, commit);
    if (!response.answered) return { says: "nothing", answered: false };
    if (passesFor(probe, commit, response)) commits.push(commit);
  }
  if (commits.includes(madeUp)) return { says: "yes to anything" };
  return commits.length ? { says: "commits", commits } : { says: "nothing", answered: true };
}

async function findInText({ repo }: ProjectContext, read: Reader, probe: Probe): Promise<Naming> {
  const response = await read(probe, "");
  const hashes = [...new Set(response.text.match(/(?<![0-9a-f])[0-9a-f]{40}([0-9a-f]{24})?(?![0-9a-f])/g))];
  const shown = hashes.slice(0, 1000).filter((commit) => passesFor(probe, commit, response));
  // Beside a commit of this repo, other hashes are a page's checksums. One alone is a commit from elsewhere.
  const commits = shown.length > 1 ? await knownCommits(repo, shown) : shown;
  return commits.length ? { says: "commits", commits } : { says: "nothing", answered: response.answered };
}
