import type { Order, Run } from "@/db";
import { agentFor, type Role, settingsOf } from "@/lib/config";
import { cycleThrough, dueAt, fieldProblem, hasDelivered, type OrderTerms, readTerms, startOfDate } from "@/lib/orders";
import { mainCrashCause, outageCause, redMainCause } from "@/lib/questions";
import { awaitsRelease, isRefining, OUTAGE_PROBE_AFTER, onlyReads } from "@/lib/runs";
import { isBackingOff, isOutageOverdue, type Outage, type RedMain, whyAgentCannotSpend } from "@/lib/store";
import { formatDay, formatTime, SECOND } from "@/lib/text";
import { productionQuestionOf, questionThatStops, questionWithCause } from "./lookups";
import { type World, waitOf } from "./world";

export interface Obstacle {
  on:
    | "config"
    | "fields"
    | "after"
    | "date"
    | "rest"
    | "project"
    | "production"
    | "no-check"
    | "question"
    | "agent"
    | "budget"
    | "outage"
    | "main"
    | "paused";
  /** Follows "It waits: ". */
  reason: string;
  /** The open question that already tells the owner. */
  question?: number;
  outage?: Outage;
  /** When its date comes. */
  until?: number;
}

/** What is wrong with the order itself, and would keep it waiting whatever the owner marks. */
export function orderDefectOf(order: Order, terms: OrderTerms, world: World): Obstacle | null {
  const problem = world.configProblem ? null : fieldProblem(terms, world.config);
  if (problem) return { on: "fields", reason: problem };
  if (terms.flow === "designed" && !world.configProblem && settingsOf(world.config, order.project).check === "none")
    return {
      on: "fields",
      reason: `the designed flow needs a check, and ${order.project} has \`check: none\`. Set one, or edit \`flow\``,
    };
  for (const id of terms.after) {
    const prerequisite = world.orders.get(id);
    if (!prerequisite)
      return { on: "after", reason: `it comes after ${id}, and there is no such order. Add it, or edit \`after\`` };
    if (prerequisite.closed === "dropped") {
      return { on: "after", reason: `it comes after ${id}, which was dropped. Reopen that, or edit \`after\`` };
    }
  }
  const cycle = terms.after.length ? cycleThrough(world.after, order.id) : null;
  return (
    cycle && {
      on: "after",
      reason: `its \`after\` is a cycle: ${cycle.join(" → ")}. Remove one of these from \`after\``,
    }
  );
}

export function prerequisiteOf(terms: OrderTerms, world: World): Obstacle | null {
  const open = terms.after.filter((id) => !hasDelivered(world.orders.get(id)));
  if (open.length === 0) return null;
  return { on: "after", reason: `it comes after ${open.join(", ")}`, question: questionBehind(open, world) };
}

function questionBehind(ids: string[], world: World): number | undefined {
  const chain = new Set(world.asked.size ? ids : []);
  for (const id of chain) {
    const question = world.asked.get(id);
    if (question) return question.id;
    if (chain.size < 50) for (const earlier of world.after.get(id) ?? []) chain.add(earlier);
  }
  return undefined;
}

/** What keeps an order that has the owner's consent from working now, apart from the hour and a free slot. */
export function obstacleOf(order: Order, terms: OrderTerms, world: World, run?: Run): Obstacle | null {
  const { config } = world;
  if (world.configProblem) return { on: "config", reason: "the config has an error" };
  const project = world.projects.get(order.project);
  if (project?.problem) return { on: "project", reason: project.problem.replace(/\.$/, "") };
  if (run?.releasing) return null;

  const refines = run ? isRefining(run) : order.refine;
  const own = refines ? null : ownObstacle(order, terms, world, run);
  if (own) return own;
  if (refines || (run ? onlyReads(run) : terms.flow === "report"))
    return world.paused
      ? PAUSED
      : (outageMet(world, run) ?? agentObstacle(order, terms, world, [refines ? "refiner" : "reporter"], run));
  const broken = productionQuestionOf(world, order.project);
  // A revert is the way out of it, and what has landed only finishes or waits for a release.
  if (broken && !order.reverts && (!run?.landed || awaitsRelease(run))) {
    return {
      on: "production",
      reason: `${order.project}'s production may be broken; answer question ${broken.id} first`,
      question: broken.id,
    };
  }
  if (world.paused) return PAUSED;
  const outage = outageMet(world, run);
  if (outage || run?.landed) return outage;

  if (settingsOf(config, order.project).check === undefined) {
    return { on: "no-check", reason: `${order.project} has no check command. Set one, or \`check: none\`` };
  }
  const red = world.redMains[order.project];
  if (red && (!run || (run.status === "waiting" && run.waiting?.on === "main")))
    return redMainObstacle(order, red, world);
  const crashed = run ? undefined : questionWithCause(world, mainCrashCause(order.project));
  if (crashed) {
    const reason = `the check of ${order.project} gives no result on main (question ${crashed.id}). \`chief run ${order.id}\` starts it if it is meant to fix that`;
    return { on: "main", reason, question: crashed.id };
  }
  return agentObstacle(order, terms, world, ["builder", "reviewer"], run);
}

const PAUSED: Obstacle = { on: "paused", reason: "Chief is paused. Run `chief resume`" };

function ownObstacle(order: Order, terms: OrderTerms, world: World, run?: Run): Obstacle | null {
  // A prerequisite can stop being done after the run has begun.
  const prerequisite = run?.landed ? null : prerequisiteOf(terms, world);
  if (run && !prerequisite) return null;
  const rests = settingsOf(world.config, order.project).weight === "rest";
  return (
    orderDefectOf(order, terms, world) ??
    prerequisite ??
    (rests
      ? { on: "rest", reason: `${order.project} is at rest. \`chief weigh ${order.project} normal\` ends that` }
      : dateAhead(order, terms, world))
  );
}

export function dateAhead(order: Order, terms: OrderTerms, { config, now }: World): Obstacle | null {
  const until = dueAt(order, terms, config.dispatch.window);
  if (until <= now) return null;
  const reason =
    startOfDate(terms.notBefore) > now && !terms.every
      ? `it does not start before ${terms.notBefore}`
      : `its next turn is due ${formatDay(until, now)}`;
  return { on: "date", reason, until };
}

function outageMet(world: World, run?: Run): Obstacle | null {
  const key = run && waitOf(run, world)?.outage;
  const met = key && world.outages[key];
  return met && isBackingOff(met, world.now) ? outageObstacle(met, world) : null;
}

function agentObstacle(order: Order, terms: OrderTerms, world: World, roles: Role[], run?: Run): Obstacle | null {
  const { config, now } = world;
  // A run that has begun finds out at its next agent call, and may need none to land.
  if (run && run.waiting?.on !== "agent" && run.waiting?.on !== "budget") return null;
  for (const role of roles) {
    const agent = agentFor(config, order.project, role, terms.agents);
    const stopped = questionThatStops(world, agent);
    if (stopped)
      return {
        on: "question",
        reason: `${agent} is blocked until you answer question ${stopped.id}`,
        question: stopped.id,
      };
    const stop = whyAgentCannotSpend(world.spending, config, agent, now);
    if (stop) return stop;
  }
  return run ? null : outageAhead(order, terms, world, roles);
}

function redMainObstacle({ id, project }: Order, { menders }: RedMain, world: World): Obstacle {
  const fixOrder = menders.find((each) => world.runs.has(each));
  const question = questionWithCause(world, redMainCause(project))?.id;
  const next = fixOrder ? `${fixOrder} may fix that` : `\`chief run ${id}\` starts it if it is meant to fix that`;
  const reason = `the check of ${project} fails on main. It goes on once that passes; ${next}`;
  return { on: "main", reason, question: question ?? (fixOrder ? world.asked.get(fixOrder)?.id : undefined) };
}

/** No order starts during an outage: the runs that met it detect its end. */
function outageAhead({ project }: Order, terms: OrderTerms, world: World, roles: Role[]): Obstacle | null {
  const { config, now, outages } = world;
  const fetch = outages[`fetch:${project}`];
  const { push, land } = settingsOf(config, project);
  const needed = [
    ...roles.map((role) => outages[`agent:${agentFor(config, project, role, terms.agents)}`]),
    outages[`setup:${project}`],
    outages[`check:${project}`],
    fetch && (land === "pr" || (push && !isOutageOverdue(fetch, now))) ? fetch : undefined,
  ];
  for (const outage of needed) {
    if (!outage || outage.answeredAt !== undefined) continue;
    const trying = [...world.runs.values()].filter(
      (run) => (waitOf(run, world) ?? run.waiting)?.outage === outage.key && canMove(run, world),
    );
    const enough = outage.key.startsWith("agent:") && now - outage.since >= OUTAGE_PROBE_AFTER ? 2 : 1;
    if (isBackingOff(outage, now) || trying.length >= enough) return outageObstacle(outage, world);
  }
  return null;
}

function canMove(run: Run, world: World): boolean {
  const order = world.orders.get(run.orderId);
  return order !== undefined && !world.asked.has(order.id) && !obstacleOf(order, readTerms(order), world, run);
}

function outageObstacle(outage: Outage, { now, dispatcher, questions }: World): Obstacle {
  const question = questions.find(({ cause }) => cause === outageCause(outage))?.id;
  const inSeconds = outage.retryAt - now < 60 * SECOND;
  const time = !isBackingOff(outage, now)
    ? "now"
    : inSeconds
      ? "within a minute"
      : `at ${formatTime(outage.retryAt, now)}`;
  const next = dispatcher === "down" ? "once it is started, or with `chief dispatch`" : time;
  const reason = `${outage.reason} (since ${formatTime(outage.since, now)}${question ? `, question ${question}` : ""}). Chief tries again ${next}`;
  return { on: "outage", reason, question, outage };
}
