import { changedPaths } from "@/lib/git";
import { agentAt, builderNotesOf, isOnTheWay, limitsOf, openStepsIn, runStateOf, stageIn } from "@/lib/runs";
import { clip, shortSha } from "@/lib/text";
import type { Stage } from "@/lib/types";
import type { RunContext } from "./context";

const MAX_FILES = 100;

/** What someone needs to take a run over. It is made from stored facts, so an agent that died leaves one too. */
export async function handoffOf(ctx: RunContext, statusLine: string): Promise<string> {
  const { chief, order, run, repo } = ctx;
  const { progress, journal, next } = runStateOf(chief, run, limitsOf(ctx.terms, ctx.config));
  const isLeft = (stage: Stage) =>
    isOnTheWay(stage) && (!progress.passed.has(stage.name) || stage.name === progress.back);
  const left = next.do === "finish" ? [] : run.flow.slice(progress.first).filter(isLeft);
  const files = run.base && run.head?.patch ? await changedPaths(repo, run.base, run.head.commit).catch(() => []) : [];
  const summaries = journal.flatMap((entry) => {
    const stage = stageIn(run.flow, entry.stage);
    const summary = stage.writes && entry.outcome?.kind === "pass" && entry.outcome.summary;
    return summary ? `The ${agentAt(stage)}: ${summary}` : [];
  });
  const decisions = [...progress.passed].flatMap(
    ([name, { how, evidence }]) => (how === "pass" && ctx.catalog.get(name)?.decisions?.(evidence)) || [],
  );
  const notes = builderNotesOf(journal);

  const sections = {
    Goal: [`${order.id}: ${order.title}`],
    Decisions: [
      ...progress.guidance.map((text) => `The owner: ${text}`),
      ...decisions,
      ...summaries,
      ...notes.caveats.map((text) => `Caveat: ${text}`),
    ],
    "In progress": [
      statusLine,
      run.head?.patch &&
        `The work is at ${shortSha(run.landed ?? run.head.commit)}, on ${run.landed ? ctx.main : run.branch}.`,
    ],
    "Next actions": [
      ...progress.feedback,
      ...openStepsIn(notes).map((text) => `For the owner, before it goes live: ${text}`),
      left.length > 0 && `Still to do: ${left.map(({ label }) => label).join(", ")}.`,
    ],
    Files: [...files.slice(0, MAX_FILES), files.length > MAX_FILES && `and ${files.length - MAX_FILES} more`],
  };
  const bullet = (item: string) => `- ${clip(item, 2000).replaceAll("\n", "\n  ")}`;
  return Object.entries(sections)
    .map(([name, items]) => `## ${name}\n${items.flatMap((item) => (item ? bullet(item) : [])).join("\n") || "None."}`)
    .join("\n\n");
}
