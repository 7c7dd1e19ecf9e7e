import type { Deploy } from "@/db";
import { messageOf } from "@/lib/errors";
import { containsCommit, getBranch, isRemoteUnreachable, pushBranch, pushTarget, type Worktree } from "@/lib/git";
import { describeEnding, runCommand, setUpCheckout, succeeded, withCheckout } from "@/lib/jobs";
import { maskSecrets } from "@/lib/process";
import {
  expectationsOf,
  findLive,
  moveDeploy,
  orderShips,
  pushFailedQuestion,
  recordDeploy,
  runProbes,
} from "@/lib/release";
import { waitForOutage } from "@/lib/runs";
import { recordOutage } from "@/lib/store";
import { shortSha, tailOf } from "@/lib/text";
import type { NoVerdict, Outcome } from "@/lib/types";
import { mayStillProceed } from "../consent";
import { type StageContext, type StageDefinition, saveRun } from "../context";
import { fetchUpstream } from "../sync-main";
import { releaseOf, releaseReview } from "./release-review";

interface Deployed {
  commit?: string;
  /** What was live before. Null: nothing was. */
  live: string | null;
}

export const deploy: StageDefinition<Deployed> = {
  name: "deploy",
  label: "deploy",
  kind: "deploy",
  untimed: true,
  announce: ({ settings, terms }) =>
    orderShips(settings, terms) ? [settings.push && "push", settings.deploy && "deploy"] : [],
  run: pushAndDeploy,
};

async function pushAndDeploy(ctx: StageContext): Promise<Outcome<Deployed>> {
  const release = releaseOf(ctx);
  if (!release) return { kind: "skipped", summary: "Nothing ships." };
  const { commit, live } = release;
  if (release.alreadyLive) {
    return (
      (await pushCommit(ctx, ctx.run.landed ?? commit)) ?? { kind: "skipped", summary: "It is already live.", commit }
    );
  }
  // A push can be repeated without harm. A command that has begun never is.
  if (release.deploy && release.deploy.phase !== "pushing") return outcomeOf(release.deploy);
  if (release.deploy) {
    const pushWasAll = ctx.settings.deploy === undefined && (await isOnRemote(ctx, commit));
    // Otherwise no command has begun, so this is a release like any that is still to start.
    saveRun(ctx, { releasing: pushWasAll });
    if (pushWasAll) return outcomeOf({ ...release.deploy, ...(await runDeploy(ctx, release.deploy)) });
  }

  const ship = async (checkout?: Worktree): Promise<Outcome<Deployed>> => {
    const moved = await whyReviewIsStale(ctx, commit, live);
    if (moved) return { kind: "again", from: releaseReview.name, summary: moved };
    const { probes } = expectationsOf(ctx.terms, ctx.chief.home.user);
    const before = release.deploy?.before ?? (await runProbes(ctx, [...ctx.settings.accept, ...probes], commit));
    const record = ctx.chief.write(() => {
      if (!mayStillProceed(ctx)) return null;
      saveRun(ctx, { releasing: true });
      return release.deploy ?? begin(ctx, { commit, previous: live, before });
    });
    if (!record) return { kind: "interrupted" };
    return (await pushCommit(ctx, commit)) ?? outcomeOf({ ...record, ...(await runDeploy(ctx, record, checkout)) });
  };
  if (ctx.settings.deploy === undefined) return ship();
  return withCheckout(ctx, commit, async (checkout) => {
    await setUpCheckout(ctx, checkout, ctx.settings.deployCopy);
    return ship(checkout);
  });
}

/** Why the commit that was reviewed is no longer the one to ship. */
async function whyReviewIsStale(ctx: StageContext, commit: string, live: string | null): Promise<string | null> {
  const main = await getBranch(ctx.repo, ctx.main);
  if (main.tip !== commit) return `${main.name} has moved since the release review.`;
  const upstream = ctx.settings.push ? pushTarget(main) : main.upstream;
  const theirs = upstream && (await fetchUpstream(ctx, upstream, ctx.signal));
  if (theirs && !(await containsCommit(ctx.repo, commit, theirs)))
    return "The upstream has moved since the release review.";
  const now = await findLive(ctx, main.tip, ctx.run.landed ?? commit);
  return now && now.commit !== live ? "Another commit has gone live since the release review." : null;
}

function begin(ctx: StageContext, facts: Pick<Deploy, "commit" | "previous" | "before">): Deploy {
  return recordDeploy(ctx.chief, {
    ...facts,
    project: ctx.project,
    kind: "deploy",
    runId: ctx.run.id,
    stepId: ctx.jobScope.stepId,
    phase: "pushing",
  });
}

async function isOnRemote(ctx: StageContext, commit: string): Promise<boolean> {
  const tip = await fetchUpstream(ctx, pushTarget(await getBranch(ctx.repo, ctx.main)));
  return tip !== null && containsCommit(ctx.repo, tip, commit);
}

/** Returns an outcome only if the remote does not have the commit afterwards. */
async function pushCommit(ctx: StageContext, commit: string): Promise<NoVerdict | null> {
  if (!ctx.settings.push) return null;
  const target = pushTarget(await getBranch(ctx.repo, ctx.main));
  const refusal = await pushBranch(ctx.repo, target, commit).then(
    () => null,
    (error) => maskSecrets(messageOf(error), ctx.secrets),
  );
  // A push that ended well and cannot be confirmed waits for the fetch.
  if (await isOnRemote(ctx, commit).catch((error) => (refusal === null ? Promise.reject(error) : false))) return null;
  if (refusal !== null && isRemoteUnreachable(refusal, target)) {
    const reason = `${ctx.project} cannot reach ${target.remote} to push`;
    return waitForOutage(recordOutage(ctx.chief, { key: `push:${ctx.project}`, reason, detail: refusal }));
  }
  return {
    kind: "ask",
    question: pushFailedQuestion(
      ctx,
      refusal ?? `The push reported success, but ${target.remote} does not show ${shortSha(commit)}.`,
    ),
  };
}

async function runDeploy(
  ctx: StageContext,
  record: Deploy,
  worktree?: Worktree,
): Promise<Pick<Deploy, "phase" | "output">> {
  const { chief, settings } = ctx;
  let result: Pick<Deploy, "phase" | "output"> = { phase: "ran", output: "Pushed, and found on the remote." };
  if (worktree && settings.deploy !== undefined) {
    moveDeploy(chief, record.id, { from: ["pushing"], to: "running" });
    const env = { CHIEF_COMMIT: record.commit ?? "" };
    const job = await runCommand(ctx, { what: "deploy", command: settings.deploy, worktree, rights: "owner", env });
    const output = tailOf(job.output, 6000);
    result = succeeded(job)
      ? { phase: "ran", output }
      : { phase: "failed", output: `${output}\n(${describeEnding(job.ending)})`.trim() };
  }
  moveDeploy(chief, record.id, { from: ["pushing", "running"], to: result.phase, output: result.output });
  return result;
}

function outcomeOf({ phase, commit, previous, output }: Deploy): Outcome<Deployed> {
  const evidence = { commit: commit ?? undefined, live: previous, output: output ?? undefined };
  if (phase === "failed")
    return { kind: "broken", summary: `The deploy command failed for ${shortSha(commit ?? "")}.`, ...evidence };
  if (phase === "running")
    return {
      kind: "skipped",
      summary: "The deploy was interrupted and is not repeated. The probes must show that it worked.",
      ...evidence,
    };
  return { kind: "pass", ...evidence };
}
