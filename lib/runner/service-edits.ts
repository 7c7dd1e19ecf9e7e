import { CommitFiles, changedPaths, gitOnPaths } from "@/lib/git";
import { runCommand, ServiceError, succeeded } from "@/lib/jobs";
import { isOwnWork } from "@/lib/runs";
import { branchOf, type StageContext } from "./context";
import { discardEdits } from "./worktree/commit";
import { addDoubts, doubtsOf, dropDoubts, mayBeGenerated } from "./worktree/doubts";
import { fitForCheck } from "./worktree/fit";

/** The check has the builder's services and no builder, so a file of the change that changes again may be theirs. */
export async function discardCheckEdits(ctx: StageContext): Promise<void> {
  const { run, progress } = ctx;
  const { changes, byServices } = await discardEdits(ctx);
  const written = [...changes.map(({ path }) => path), ...Object.keys(byServices ?? {})];
  if (!byServices || written.length === 0 || isOwnWork(run.flow, progress, run.head)) return;
  const { base, head } = branchOf(run);
  const again = (await changedPaths(ctx.repo, base, head.commit)).filter((path) => written.includes(path));
  // A generator would have written what the commit has, so a change at the start counts like any other.
  const whyOf = new Map(Object.entries(byServices).filter(([, why]) => !mayBeGenerated(why)));
  addDoubts(
    ctx,
    again.map((path) => [path, whyOf.get(path) ?? "check"]),
  );
}

/** A file that the services, started on the change, turn from main's version into the change's is generated from it. */
export async function clearGeneratedFiles(ctx: StageContext): Promise<void> {
  const doubted = (await doubtsOf(ctx)).flatMap(([path, why]) => (mayBeGenerated(why) ? path : []));
  if (doubted.length === 0) return;
  const { base, head } = branchOf(ctx.run);
  const commits = await Promise.all([base, head.commit].map((commit) => CommitFiles.of(ctx.repo, commit)));
  const paths = doubted.filter((path) => commits.every((files) => files.has(path)));
  if (paths.length === 0) return;
  const { worktree, setupFailure } = await fitForCheck(ctx);
  if (setupFailure) return;
  const start = async () => {
    await gitOnPaths(worktree, ["restore", `--source=${base}`, "--worktree"], paths);
    // A dev server may open its port a moment before it has written them.
    return runCommand(ctx, { what: "regenerate", command: "sleep 1", worktree, rights: "confined" });
  };
  const [ran] = await Promise.allSettled([start()]);
  const { changes, byServices } = await discardEdits(ctx);
  if (ran.status === "rejected" && !(ran.reason instanceof ServiceError)) throw ran.reason;
  if (ran.status === "rejected" || !succeeded(ran.value)) return;
  const differing = [...changes.map(({ path }) => path), ...Object.keys(byServices ?? {})];
  dropDoubts(
    ctx,
    paths.filter((path) => !differing.includes(path)),
  );
}
