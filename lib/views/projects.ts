import { ordersForNextSteps } from "@/lib/changes";
import { settingsOf } from "@/lib/config";
import { readMainTip, rootProblems } from "@/lib/projects";
import { isAnswered, listQueue, type OrderView, type World } from "@/lib/queue";
import { type Chief, readFact } from "@/lib/store";
import { countOf } from "@/lib/text";
import type { OrderState, ProjectScan } from "@/lib/types";
import { liveOf } from "./project-live";
import { readRehearsals } from "./rehearsal";
import { currentWorld } from "./version";

export type ProjectsView = Awaited<ReturnType<typeof readProjects>>;
export type ProjectView = ProjectsView["projects"][number];

const GITS_AT_ONCE = 8;

/** Every project, with its files as of the last scan and its main as it is now, the one that most needs the owner first. */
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
    const stepOrders = ordersForNextSteps(chief, scan.name, scan.status.next);
    const unqueued = stepOrders.filter((order) => !order).length;
    return {
      ...scan,
      git: await currentGit(chief, scan),
      ...rankReasonOf(scan, own, world, { failedRehearsal: rehearsal.last?.ok === false, unqueued }),
      steps: scan.status.next.map((text, index) => ({ text, order: stepOrders[index] ?? null })),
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
    projects: projects.sort((a, b) => a.tier - b.tier || b.weight - a.weight || a.bestRank - b.bestRank),
    now: world.now,
    rootProblems: rootProblems(world.config),
  };
}

/** A landing, a push or the owner's commit moves main between two scans, and what is live is compared with it now. */
async function currentGit(chief: Chief, { path, branch, git }: ProjectScan): Promise<ProjectScan["git"]> {
  const tip = git && branch ? await readMainTip(path, branch, chief.env).catch(() => null) : null;
  return git && tip?.head ? { ...git, ...tip } : git;
}

/** Why a project ranks where it does: by the first reason that holds, then by how much of that it has, then by its best order. */
function rankReasonOf(
  { name, problem, status }: ProjectScan,
  own: OrderView[],
  world: World,
  { failedRehearsal, unqueued }: { failedRehearsal: boolean; unqueued: number },
) {
  // One cause, such as an agent that crashes, can stop orders of several projects with one question.
  const questions = world.questions
    .filter((question) => !isAnswered(question, world))
    .filter(({ project, orders }) => project === name || orders.some((id) => world.orders.get(id)?.project === name));
  const mayBeBroken = questions.some(({ project, breaksProduction }) => breaksProduction && project === name);
  const reasons: [weight: number, why: string][] = [
    [mayBeBroken ? questions.length : 0, "Production may be broken"],
    [problem === null ? 0 : 1 + questions.length, "Chief cannot work here"],
    [questions.length, `${countOf(questions.length, "question")} for you`],
    [Number(failedRehearsal), "Its rehearsal failed"],
    [status.owner.length, "Its status file asks something of you"],
    [status.blockers.length, countOf(status.blockers.length, "blocker")],
    [Number(own.length > 0), `Its top order is no. ${own[0]?.rank} in the queue`],
    [Number(unqueued > 0), "Has next steps that are not in the queue"],
    [1, status.statesBlockers ? "Nothing waits" : "No order waits"],
  ];
  const tier = reasons.findIndex(([weight]) => weight > 0);
  const [weight = 0, why = ""] = reasons[tier] ?? [];
  return { tier, weight, why, needsOwner: tier <= 4, bestRank: own[0]?.rank ?? world.queue.length + 1 };
}
