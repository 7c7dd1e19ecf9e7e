import { posix } from "node:path";
import { and, eq } from "drizzle-orm";
import { type Deploy, runs } from "@/db";
import type { Probe } from "@/lib/config";
import { branchTip, commitsBetween, containsCommit, fileAt } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import {
  awaitProbes,
  deployUnknownQuestion,
  describeProbes,
  expectationQuestion,
  expectationsOf,
  judgeProbe,
  lastDeployOf,
  moveDeploy,
  orderShips,
  probeForCommit,
  projectShips,
  runProbes,
} from "@/lib/release";
import { appendEntry } from "@/lib/runs";
import { recordEvent } from "@/lib/store";
import { shortSha, withoutLogin } from "@/lib/text";
import type { Delivery, Outcome, ProbeResult } from "@/lib/types";
import type { StageContext, StageDefinition } from "../context";
import { releaseOf } from "./release-review";

const allPass = (results: ProbeResult[]) => results.every((result) => result.ok);

interface Accepted {
  commit: string;
  probes: ProbeResult[];
  delivery: Delivery;
}

export const accept: StageDefinition<Accepted> = {
  name: "accept",
  label: "accept",
  kind: "accept",
  untimed: true,
  announce({ settings, terms, userHome }) {
    const { probes, inRepo } = expectationsOf(terms, userHome);
    return [...(orderShips(settings, terms) ? settings.accept : []), ...probes, ...(inRepo ? [inRepo] : [])].map(
      describeProbe,
    );
  },
  run: askProbes,
};

/** Asks production and the repo whether the order is done. */
async function askProbes(ctx: StageContext): Promise<Outcome<Accepted>> {
  const { chief, repo, run, settings } = ctx;
  const release = releaseOf(ctx);
  const landed = run.landed ?? "";
  const commit = release?.commit ?? landed;
  const { probes: expected, inRepo } = expectationsOf(ctx.terms, chief.home.user);
  // An order that ships nothing is asked nothing about production. Nor is one whose deploy was accepted earlier:
  // production may have moved on since, and must not be rolled back for that.
  const accepted = release?.deploy?.phase === "accepted";
  const projects = release && !accepted ? settings.accept : [];
  // While Chief was stopped the owner may have deployed a later commit, which holds this one too.
  const seen = projects.length ? await probeForCommit(ctx, commit) : null;
  const shown = seen && (await containsCommit(repo, seen, commit)) ? seen : commit;
  const results = await (release ? awaitProbes : runProbes)(ctx, [...projects, ...expected], shown);
  const evidence = { commit: shown, probes: results };

  let delivery: Delivery = projectShips(settings) ? "ships-later" : "merged";
  const healthy = allPass(results.slice(0, projects.length));
  if (release?.deploy && !accepted) {
    const record = release.deploy;
    const proven = provenBy(record, results);
    const declaredLive = lastDeployOf(chief, ctx.project, commit)?.kind === "declared";
    if (record.phase === "running" && !declaredLive && !(healthy && proven)) {
      return { kind: "ask", question: deployUnknownQuestion(run, commit, describeProbes(results)), ...evidence };
    }
    moveDeploy(chief, record.id, {
      from: [record.phase],
      to: healthy ? "accepted" : "failed",
      verified: healthy && proven,
    });
    if (!healthy)
      return { kind: "broken", summary: `${shortSha(commit)} was deployed, and a probe failed.`, ...evidence };
    await markShipped(ctx, record.previous, commit);
    delivery = proven ? "verified" : "deployed";
  } else if (release) {
    const named = results.some((result) => result.ok && result.namesCommit);
    delivery = named || lastDeployOf(chief, ctx.project, commit)?.verified ? "verified" : "deployed";
  }

  const main = await branchTip(repo, ctx.main);
  if (!main || !(await containsCommit(repo, main, landed)))
    return { kind: "wait", on: "release", reason: `its commit is no longer on ${ctx.main}` };
  if (inRepo) results.push(await probeInCommit(ctx, inRepo, main));
  if (!allPass(results))
    return { kind: "ask", question: expectationQuestion(run, describeProbes(results), healthy), ...evidence };
  return { kind: "pass", delivery, ...evidence };
}

/** Only a probe that failed before the deploy and passes now shows that the deploy did anything. */
function provenBy({ before }: Deploy, results: ProbeResult[]): boolean {
  return results.some(({ ok, target }, index) => ok && before?.[index]?.target === target && !before[index].ok);
}

async function probeInCommit(ctx: StageContext, probe: Probe, commit: string): Promise<ProbeResult> {
  const path = posix.normalize(probe.file ?? "");
  const text = path.startsWith("..") ? null : await fileAt(ctx.repo, commit, path);
  return judgeProbe(ctx, probe, commit, {
    reached: text !== null,
    how: `${text === null ? "not " : ""}on ${ctx.main}`,
    text: text ?? "",
  });
}

function describeProbe({ url, file, contains }: Probe): string {
  // A probe's address may hold a password or a token.
  const target = url
    ? withoutLogin(url).replace(/^https?:\/\/|[?#].*$/gi, "")
    : file?.replace(/^.+(\/[^/]+\/[^/]+)$/, "…$1");
  if (contains) return `${target} shows ${contains === "{commit}" ? "the commit" : `"${contains}"`}`;
  return `${target} ${url ? "answers" : "exists"}`;
}

/** Orders with `deploy: no` have gone out with this deploy, and no longer say that they will. */
export async function markShipped(
  { chief, project, repo }: ProjectContext,
  previous: string | null,
  commit: string,
): Promise<void> {
  const waiting = chief.db
    .select()
    .from(runs)
    .where(and(eq(runs.project, project), eq(runs.delivery, "ships-later")))
    .all();
  if (waiting.length === 0) return;
  const shipped = new Set(await commitsBetween(repo, previous, commit));
  chief.write(() => {
    for (const run of waiting.filter(({ landed }) => landed && shipped.has(landed))) {
      const summary = `It went out with the deploy of ${shortSha(commit)}.`;
      const accepted = run.flow.findLast(({ kind }) => kind === "accept");
      appendEntry(chief, run, { kind: "amended", delivery: "deployed", summary }, accepted?.name);
      recordEvent(chief, { actor: "dispatcher", type: "shipped", orderId: run.orderId, data: { commit } });
    }
  });
}
