import { desc, eq, sql } from "drizzle-orm";
import { runs } from "@/db";
import { agentFor, type Config, inWindow, nextAt, nightSpan, perProjectOf } from "@/lib/config";
import { isUnmarked } from "@/lib/display";
import { dueAt, voidReason } from "@/lib/orders";
import { obstacleOf, type Queued, type World, whatsNext } from "@/lib/queue";
import { type Chief, onSubscription, readSpending } from "@/lib/store";

const PAST_RUNS = 200;
/** With fewer runs of its own, a project is judged by those of all. */
const ENOUGH = 3;

export type Forecast = ReturnType<typeof readForecast>;

/** What the approved orders will take, going by past runs alone. Null is unknown. */
export function readForecast(chief: Chief, world: World) {
  const { config, now } = world;
  const { window } = config.dispatch;
  const start = window === "always" || inWindow(window, now) ? now : nextAt(window.from, now);
  const spending = readSpending({ ...chief, now: () => start });
  const { runnable, blocked, lapsing, unmarked } = partitionOrders(world, {
    ...world,
    now: start,
    spending,
    paused: false,
  });

  const typical = typicalRuns(chief);
  const estimates = runnable.map(({ order, terms }) => ({
    project: order.project,
    ...typical(order.project),
    billed: !onSubscription(spending, agentFor(config, order.project, "builder", terms.agents)),
  }));
  const total = (part: "ms" | "usd") =>
    estimates.some((each) => each[part] === null) ? null : estimates.reduce((sum, each) => sum + (each[part] ?? 0), 0);
  const leftUsd = Math.max(0, config.budget.perDay - spending.dayUsd);
  let spent = 0;
  const firstOver = estimates.findIndex(({ usd, billed }) => {
    spent += billed ? (usd ?? 0) : 0;
    return spent > leftUsd;
  });
  return {
    orders: runnable.length,
    workMs: total("ms"),
    usd: total("usd"),
    /** Where the day's budget will not last: how many orders fit it, in the order of their rank. */
    budget: firstOver < 0 ? null : { fit: firstOver, leftUsd },
    tooLong: window === "always" ? null : overrun(config, estimates, nextAt(window.to, start) - start),
    blocked,
    lapsing,
    unmarked,
  };
}

/** Where one project's orders will not fit the night one after the other: how many at once would do, or come closest. */
export function overrun(config: Config, estimates: { project: string; ms: number | null }[], nightMs: number) {
  const { concurrency } = config.dispatch;
  const work = new Map<string, number[]>();
  for (const { project, ms } of estimates) work.getOrInsert(project, []).push(ms ?? 0);
  const offers = [...work].map(([project, each]) => {
    const [sum, now] = [each.reduce((a, b) => a + b, 0), Math.min(concurrency, perProjectOf(config, project))];
    const perProject = Math.min(concurrency, each.length, Math.ceil(sum / nightMs));
    return { project, ms: sum / now, perProject, helps: perProject > now };
  });
  return offers.filter(({ helps }) => helps).sort((a, b) => b.ms - a.ms)[0] ?? null;
}

function partitionOrders(world: World, tonight: World) {
  const runnable = new Map<string, Queued>();
  const { window } = world.config.dispatch;
  const morning = nextAt(nightSpan(window).to, tonight.now);
  const others = { blocked: 0, lapsing: 0, unmarked: 0 };
  for (const entry of world.queue) {
    const { order, terms } = entry;
    if (order.art !== "autonomous") continue;
    const { state } = whatsNext(order, terms, world);
    if (isUnmarked({ art: order.art, state })) others.unmarked++;
    if (state !== "approved") continue;
    // A prerequisite ranks above what waits on it, so it has been judged by now.
    const after = terms.after.filter((id) => !runnable.has(id));
    if (dueAt(order, terms, window) >= morning) continue;
    if (voidReason(order, world.config, tonight.now, false) === "lapsed") others.lapsing++;
    else if (obstacleOf(order, { ...terms, after, every: null, notBefore: null }, tonight)) others.blocked++;
    else runnable.set(order.id, entry);
  }
  return { runnable: [...runnable.values()], ...others };
}

function typicalRuns(chief: Chief) {
  const past = chief.db
    .select({
      project: runs.project,
      ms: sql<number | null>`(select sum(workedMs) from steps where runId = runs.id)`,
      // One call without a cost makes the run's cost unknown, not lower.
      usd: sql<
        number | null
      >`(select iif(count(agent) = count(costUsd), sum(costUsd), null) from jobs where runId = runs.id)`,
    })
    .from(runs)
    .where(eq(runs.status, "done"))
    .orderBy(desc(runs.id))
    .limit(PAST_RUNS)
    .all();
  const mean = (project: string, part: "ms" | "usd") => {
    const known = past.filter((run) => run[part] !== null);
    const own = known.filter((run) => run.project === project);
    const sample = own.length >= ENOUGH ? own : known;
    return sample.length ? sample.reduce((sum, run) => sum + (run[part] ?? 0), 0) / sample.length : null;
  };
  return (project: string) => ({ ms: mean(project, "ms"), usd: mean(project, "usd") });
}
