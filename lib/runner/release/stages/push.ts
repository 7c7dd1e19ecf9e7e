import { messageOf } from "@/lib/errors";
import { containsCommit, getBranch, isRemoteUnreachable, pushBranch, pushTarget } from "@/lib/git";
import { maskSecrets } from "@/lib/process";
import { attemptOf, pushFailedQuestion } from "@/lib/release";
import { waitForOutage } from "@/lib/runs";
import { recordOutage } from "@/lib/store";
import { shortSha } from "@/lib/text";
import type { Outcome } from "@/lib/types";
import type { StageContext, StageDefinition } from "../../context";
import { fetchUpstream } from "../../sync-main";
import { releaseIn } from "../context";
import { beginDeploy, setUnderWay, whyNotAfterAll, whyNotNow } from "../last-look";
import { lookedAt } from "./look";

export const push: StageDefinition<{ commit: string }> = {
  name: "push",
  label: "push",
  kind: "deploy",
  untimed: true,
  run: pushMain,
};

/** A push can be repeated without harm. Without a deploy command it is the deploy. */
async function pushMain(ctx: StageContext): Promise<Outcome<{ commit: string }>> {
  const { chief, repo, settings } = ctx;
  const release = releaseIn(ctx);
  const { commit, theirs, alreadyLive } = lookedAt(ctx);
  if (!settings.push && !release.underWay) return { kind: "skipped", summary: "The project does not push." };
  const isDeploy = release.underWay || (settings.deploy === undefined && !alreadyLive);
  const target = pushTarget(await getBranch(repo, ctx.main));
  const isOnRemote = async () => {
    const tip = await fetchUpstream(ctx, target);
    return tip !== null && containsCommit(repo, tip, commit);
  };
  const pushed = (summary: string): Outcome<{ commit: string }> => {
    if (isDeploy && !attemptOf(chief, release, "deploy")) beginDeploy(ctx, "ran", summary);
    return { kind: "pass", commit, summary };
  };
  const arrived = `Pushed, and found on ${target.remote}.`;

  if (release.underWay) {
    if (await isOnRemote()) return pushed(arrived);
    chief.write(() => setUnderWay(ctx, false));
  }
  const had = theirs !== null && (await containsCommit(repo, theirs, commit));
  if (had && !isDeploy) return { kind: "skipped", summary: `${target.remote} has it already.` };
  const stale = await whyNotNow(ctx);
  const stopped =
    stale ??
    chief.write(() => {
      const why = whyNotAfterAll(ctx);
      if (!why && isDeploy) setUnderWay(ctx, true);
      return why;
    });
  if (stopped) return stopped;
  if (had) return pushed(`${target.remote} has it already, so there was nothing to push.`);

  const refusal = await pushBranch(repo, target, commit).then(
    () => null,
    (error) => maskSecrets(messageOf(error), ctx.secrets),
  );
  // A push that ended well and cannot be confirmed waits for the fetch.
  if (await isOnRemote().catch((error) => (refusal === null ? Promise.reject(error) : false))) return pushed(arrived);
  if (refusal !== null && isRemoteUnreachable(refusal, target)) {
    const reason = `${ctx.project} cannot reach ${target.remote} to push`;
    return waitForOutage(recordOutage(chief, { key: `push:${ctx.project}`, reason, detail: refusal }));
  }
  const detail = refusal ?? `The push reported success, but ${target.remote} does not show ${shortSha(commit)}.`;
  return { kind: "ask", question: pushFailedQuestion(ctx, detail) };
}
