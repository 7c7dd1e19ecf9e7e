import { isNull } from "drizzle-orm";
import { type Order, orders, production, type Release, type Run } from "@/db";
import { type Config, configSchema, settingsOf } from "@/lib/config";
import type { GroupProgress } from "@/lib/display";
import { messageOf } from "@/lib/errors";
import { findOrder, type Graph, type OrderTerms, type Rank, rankOrders, readTerms } from "@/lib/orders";
import { listProjects } from "@/lib/projects";
import { type OpenQuestion, openQuestions } from "@/lib/questions";
import { openReleases, ordersOfRelease } from "@/lib/release";
import { awaitsRelease, openRuns, type PendingRevert, pendingReverts } from "@/lib/runs";
import {
  type Chief,
  dispatcherPresence,
  isPaused,
  listPendingActions,
  type Outages,
  type Presence,
  type RedMain,
  readFact,
  readOutages,
  readSpending,
  type Spending,
} from "@/lib/store";
import { OUTAGE_CAUSE, type Production, type ProjectScan, STALLED_CAUSE } from "@/lib/types";
import { readGroups } from "./groups";

export interface Queued extends Rank {
  order: Order;
  terms: OrderTerms;
}

/** Everything that decides what happens next, read at one moment. */
export interface World {
  now: number;
  /** The defaults, while `configProblem` says why the real settings cannot be read. */
  config: Config;
  configProblem: string | null;
  paused: boolean;
  dispatcher: Presence;
  spending: Spending;
  outages: Outages;
  redMains: Record<string, RedMain | undefined>;
  projects: Map<string, ProjectScan>;
  /** The open orders, best first. */
  queue: Queued[];
  /** The open orders and the closed ones that they come after. */
  orders: Map<string, Order>;
  after: Graph;
  /** Open runs, by order id. */
  runs: Map<string, Run>;
  /** By the id of the run that each changes. */
  reverts: Map<number, PendingRevert>;
  /** Empty while no open order is in a group. */
  groups: Map<string, GroupProgress>;
  /** By project: its open release with the ids of its runs, and its last look at production. */
  releases: Map<string, Release & { runs: number[] }>;
  production: Map<string, Production>;
  questions: OpenQuestion[];
  /** The subjects of the owner's actions that can still be undone. */
  pending: string[];
  /** The question that each order waits for. No order waits for one about stalled work or an outage. */
  asked: Map<string, OpenQuestion>;
}

export function loadWorld(chief: Chief): World {
  return chief.sqlite.transaction((): World => {
    const now = chief.now();
    const rows = chief.db.select().from(orders).where(isNull(orders.closed)).all();
    const open = new Map(rows.map((order) => [order.id, { order, terms: readTerms(order) }]));
    const known = new Map(rows.map((order) => [order.id, order]));
    const after: Graph = new Map();
    for (const [id, { terms }] of open) {
      if (terms.after.length) after.set(id, terms.after);
      for (const prerequisite of terms.after) {
        const closed = known.has(prerequisite) ? undefined : findOrder(chief, prerequisite);
        if (closed) known.set(prerequisite, closed);
      }
    }
    const settings = configOrDefaults(chief);
    const rankable = [...open.values()].map(
      ({ order: { id, seq, prio, project, position, createdAt, lastTurn }, terms }) => {
        const { weight } = settingsOf(settings.config, project);
        return { id, seq, prio, project, weight, position, createdAt: lastTurn?.endedAt ?? createdAt, due: terms.due };
      },
    );
    const questions = openQuestions(chief);
    return {
      now,
      ...settings,
      paused: isPaused(chief),
      dispatcher: dispatcherPresence(chief),
      spending: readSpending(chief),
      outages: readOutages(chief),
      redMains: readFact(chief, "main-fails") ?? {},
      projects: new Map(listProjects(chief).map((project) => [project.name, project])),
      queue: rankOrders(rankable, after, now).flatMap(({ id, unblocks, why }) => {
        const entry = open.get(id);
        return entry ? { id, unblocks, why, order: entry.order, terms: entry.terms } : [];
      }),
      orders: known,
      after,
      runs: new Map(openRuns(chief).map((run) => [run.orderId, run])),
      reverts: pendingReverts(chief),
      groups: rows.some(({ fields }) => fields.group) ? readGroups(chief) : new Map(),
      pending: listPendingActions(chief).map(({ subject }) => subject),
      releases: new Map(
        openReleases(chief).map((release) => [
          release.project,
          { ...release, runs: ordersOfRelease(chief, release).map(({ run }) => run.id) },
        ]),
      ),
      production: new Map(
        chief.db
          .select()
          .from(production)
          .all()
          .map(({ project, seen }) => [project, seen]),
      ),
      questions,
      asked: new Map(
        questions
          .filter(({ cause }) => cause !== STALLED_CAUSE && !cause.startsWith(OUTAGE_CAUSE))
          .flatMap((question) => question.orders.map((id) => [id, question])),
      ),
    };
  })();
}

export function configOrDefaults(chief: Chief): Pick<World, "config" | "configProblem"> {
  try {
    return { config: chief.config(), configProblem: null };
  } catch (error) {
    return { config: configSchema.parse({}), configProblem: messageOf(error) };
  }
}

/** The owner's answer waits out its time for an undo. */
export function isAnswered({ id }: { id: number }, world: World): boolean {
  return world.pending.includes(`question:${id}`);
}

/** What a run waits for, or else the release that it waits for. */
export function waitOf(run: Run, world: World): Run["waiting"] {
  const subject = awaitsRelease(run) ? world.releases.get(run.project) : run;
  return subject?.status === "waiting" ? subject.waiting : null;
}
