import { changedPaths } from "@/lib/git";
import { FLOWS, limitsOf, standingOf } from "@/lib/runs";
import { clip, shortSha } from "@/lib/text";
import { STAGE_NAMES } from "@/lib/types";
import type { RunContext } from "./context";

const MOST_FILES = 100;

/** What someone needs to take a run over. It is made from stored facts, so an agent that died leaves one too. */
export async function handoffOf(ctx: RunContext, situation: string): Promise<string> {
  const { chief, order, run, repo } = ctx;
  const { progress, journal, next } = standingOf(chief, run, limitsOf(ctx.terms, ctx.config));
  const flow = FLOWS[run.flow].map((step) => step.stage);
  const left =
    next.do === "finish" ? [] : flow.filter((stage) => !progress.passed.has(stage) || stage === progress.back);
  const files = run.base && run.head?.patch ? await changedPaths(repo, run.base, run.head.commit).catch(() => []) : [];
  const summaries = journal.flatMap(
    ({ stage, outcome }) => (stage === "build" && outcome?.kind === "pass" && outcome.summary) || [],
  );
  const assumptions = progress.passed.get("plan")?.evidence.plan?.assumptions ?? [];

  const sections = {
    Goal: [`${order.id}: ${order.title}`],
    Decisions: [
      ...progress.guidance.map((text) => `The owner: ${text}`),
      ...assumptions.map((text) => `The plan assumes: ${text}`),
      ...summaries.map((text) => `The builder: ${text}`),
    ],
    "In progress": [
      situation,
      run.head?.patch &&
        `The work is at ${shortSha(run.landed ?? run.head.commit)}, on ${run.landed ? ctx.main : run.branch}.`,
    ],
    "Next actions": [
      ...progress.feedback,
      left.length > 0 && `Still to do: ${left.map((stage) => STAGE_NAMES[stage]).join(", ")}.`,
    ],
    Files: [...files.slice(0, MOST_FILES), files.length > MOST_FILES && `and ${files.length - MOST_FILES} more`],
  };
  const bullet = (item: string) => `- ${clip(item, 2000).replaceAll("\n", "\n  ")}`;
  return Object.entries(sections)
    .map(([name, items]) => `## ${name}\n${items.flatMap((item) => (item ? bullet(item) : [])).join("\n") || "None."}`)
    .join("\n\n");
}
