import { orderForNextStep } from "@/lib/changes";
import { settingsOf } from "@/lib/config";
import { rootProblems } from "@/lib/projects";
import { listQueue, type OrderView, type World } from "@/lib/queue";
import { type Chief, readFact } from "@/lib/store";
import { countOf } from "@/lib/text";
import type { OrderState, ProjectScan } from "@/lib/types";
import { liveOf } from "./project-live";
import { readRehearsals } from "./rehearsal";
import { currentWorld } from "./version";

export type ProjectsView = Awaited<ReturnType<typeof readProjects>>;
export type ProjectView = ProjectsView["projects"][number];

const GITS_AT_ONCE = 8;

/** Every project as of the last scan, the one that most needs the owner first. */
export async function readProjects(chief: Chief) {
  const world = currentWorld(chief);
  const queue = listQueue(chief, world);
  const rehearsalOf = readRehearsals(chief);
  const fetchFailures = readFact(chief, "fetch-failures");
  const describe = async (scan: ProjectScan) => {
    const own = queue.filter((order) => order.project === scan.name);
    const settings = settingsOf(world.config, scan.name);
    const rehearsal = rehearsalOf(scan.name);
    const states: Partial<Record<OrderState, number>> = {};
    for (const { state } of own) states[state] = (states[state] ?? 0) + 1;
    return {
      ...scan,
      ...rankReasonOf(scan, own, world, rehearsal.last?.ok === false),
      steps: scan.status.next.map((text) => ({ text, order: orderForNextStep(chief, scan.name, text) ?? null })),
      queue: { total: own.length, states, top: own[0] ? { id: own[0].id, title: own[0].title } : null },
      // The defaults that stand in for a broken config would claim that nothing deploys and nothing is checked.
      live: world.configProblem ? ("unreadable" as const) : await liveOf(chief, scan, settings),
      lacksCheck: !world.configProblem && settings.check === undefined,
      rehearsal,
      fetchFailure: fetchFailures?.[scan.name] ?? null,
      mainFails: world.redMains[scan.name]?.commit ?? null,
    };
  };

  const scans = [...world.projects.values()];
  const projects: Awaited<ReturnType<typeof describe>>[] = [];
  while (scans.length) projects.push(...(await Promise.all(scans.splice(0, GITS_AT_ONCE).map(describe))));
  return {
    projects: projects.sort((a, b) => a.tier - b.tier || a.bestRank - b.bestRank),
    now: world.now,
    rootProblems: rootProblems(world.config),
  };
}

/** Why a project ranks where it does: by the first reason that holds, then by its best order. */
function rankReasonOf(
  { name, problem, status }: ProjectScan,
  own: OrderView[],
  world: World,
  failedRehearsal: boolean,
) {
  const questions = world.questions.filter((question) => question.project === name);
  const reasons = [
    questions.some((question) => question.breaksProduction) && "Production may be broken",
    problem !== null && "Chief cannot work here",
    questions.length > 0 && `${countOf(questions.length, "question")} for you`,
    failedRehearsal && "Its rehearsal failed",
    status.owner.length > 0 && "Its status file asks something of you",
    status.blockers.length > 0 && countOf(status.blockers.length, "blocker"),
    own[0] !== undefined && `Its top order is no. ${own[0].rank} in the queue`,
    status.next.length > 0 && "Has next steps that are not in the queue",
    "Nothing waits",
  ];
  const tier = reasons.findIndex(Boolean);
  return {
    tier,
    why: String(reasons[tier]),
    needsOwner: tier <= 4,
    bestRank: own[0]?.rank ?? world.queue.length + 1,
  };
}
