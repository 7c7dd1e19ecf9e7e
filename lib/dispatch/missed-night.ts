import { and, between, desc, gte, inArray, lte } from "drizzle-orm";
import { cycles, events, type HistoryEvent, type Order } from "@/db";
import { hasDelivered, readTerms, voidReason } from "@/lib/orders";
import { openQuestionFor, raiseQuestion } from "@/lib/questions";
import { dependentsOf, loadWorld, prerequisiteOf, type World, whatsNext } from "@/lib/queue";
import {
  type Chief,
  historyOf,
  type MissedNight,
  readFact,
  recordTimetables,
  type Timetable,
  writeFact,
} from "@/lib/store";
import { countOf, DAY, formatTime, HOUR, listOf, MINUTE } from "@/lib/text";
import type { QuestionDraft } from "@/lib/types";
import { firesBetween, type Night, nightsEnded } from "./nights";

type Gap = Omit<MissedNight, "why">;

const CAUSE = "missed-night";

/** Work that became ready in a night's last minutes was not missed. */
const LAST_MINUTES = 15 * MINUTE;
const LOOK_BACK = 60 * DAY;

/** From the daemon's first start on, the owner counts on nights. */
export function expectNights(chief: Chief): void {
  if (!readFact(chief, "nights")) writeFact(chief, "nights", { judgedUntil: chief.now() });
}

/**
 * Judges each night that has ended, once, and asks about those that should have run and did not.
 * `upSince` is when the dispatcher that calls was started.
 */
export function askAboutMissedNights(chief: Chief, upSince = chief.now()): void {
  const timetables = recordTimetables(chief);
  const unjudged = (now: number) => {
    const known = readFact(chief, "nights");
    return known ? nightsEnded(timetables, Math.max(known.judgedUntil, now - LOOK_BACK), now) : [];
  };
  if (unjudged(chief.now()).length === 0) return;
  chief.write(() => {
    const world = loadWorld(chief);
    const gaps = unjudged(world.now)
      .reverse()
      .flatMap((night) => gapIn(chief, worldAt(chief, world, night.end - LAST_MINUTES), night, timetables) ?? []);
    const [latest] = gaps;
    if (latest) {
      const { why, fix } = causeOf(chief, world, latest, upSince);
      const unanswered = openQuestionFor(chief, CAUSE) ? readFact(chief, "missed-nights") : null;
      const nights = [...gaps.map((gap) => ({ ...gap, why })), ...(unanswered ?? [])];
      raiseQuestion(chief, missedQuestion(latest, nights, fix, world, timetables), []);
      writeFact(chief, "missed-nights", nights);
    }
    writeFact(chief, "nights", { judgedUntil: world.now, missed: latest?.end ?? readFact(chief, "nights")?.missed });
  });
}

/** `day` is a night and the day after it. The log may give that night other limits, if the window has changed. */
export function wasNightMissed(chief: Chief, day: Night): boolean {
  const missed = readFact(chief, "nights")?.missed ?? 0;
  return day.start < missed && missed <= day.end;
}

/** The open orders as they were then. What the owner has marked or edited since does not change what a night missed. */
function worldAt(chief: Chief, world: World, at: number): World {
  const orders = new Map(world.orders);
  for (const { orderId, data } of chief.db
    .select()
    .from(events)
    .where(gte(events.at, at))
    .orderBy(desc(events.id))
    .all()) {
    const order = orders.get(orderId ?? "");
    if (order && !order.closed && data.before) orders.set(order.id, { ...order, ...data.before });
  }
  const queue = world.queue.map((entry) => {
    const order = orders.get(entry.id) ?? entry.order;
    return order === entry.order ? entry : { ...entry, order, terms: readTerms(order) };
  });
  return { ...world, orders, queue };
}

/** A broken config says nothing about an approval. */
function wasApproved(order: Order, world: World, night: Night): boolean {
  if (!order.approval || order.approval.at >= night.end) return false;
  return world.configProblem !== null || !voidReason(order, world.config, night.start, false);
}

function gapIn(chief: Chief, world: World, night: Night, timetables: Timetable[]): Gap | null {
  const { end } = night;
  const switched = chief.db
    .select()
    .from(events)
    .where(and(inArray(events.type, ["paused", "resumed"]), lte(events.at, end)))
    .orderBy(desc(events.id))
    .get();
  const waiting = waitingIn(chief, world, night);
  if (switched?.type === "paused" || waiting.length === 0) return null;

  const cycle = chief.db
    .select()
    .from(cycles)
    .where(between(cycles.at, night.start, end))
    .orderBy(desc(cycles.at))
    .get();
  // A night that ran until its last hour has run.
  if (cycle && end - cycle.at < HOUR) return null;
  const start = Math.max(
    night.start,
    switched?.at ?? 0,
    cycle?.at ?? 0,
    Math.min(...waiting.map(({ since }) => since)),
  );
  const firstDue = cycle?.at === start ? start + 1 : start;
  if (!firesBetween(timetables, firstDue, end - LAST_MINUTES)) return null;
  const ready = waiting.map(({ id }) => id);
  return { start, end, orders: withFollowers(world, night, ready) };
}

/** Adds the approved orders that waited only for these, and so would have followed in the same night. */
function withFollowers(world: World, night: Night, ids: string[]): string[] {
  const all = new Set(ids);
  const isMet = (id: string) => all.has(id) || hasDelivered(world.orders.get(id));
  for (let latest = ids; latest.length; ) {
    latest = dependentsOf(world, latest).flatMap(({ order, terms }) =>
      !all.has(order.id) && terms.after.every(isMet) && wasApproved(order, world, night) ? order.id : [],
    );
    for (const id of latest) all.add(id);
  }
  return [...all];
}

/** The orders that a cycle would have taken up. */
function waitingIn(chief: Chief, world: World, night: Night): { id: string; since: number }[] {
  // By the night's clock, as an approval may have lapsed since.
  const then = { ...world, now: night.start, paused: false, dispatcher: "down" } as const;
  return world.queue.flatMap(({ order, terms }) => {
    const run = world.runs.get(order.id);
    // A standing order makes up for a missed turn by itself.
    if (!run && (terms.every || !wasApproved(order, world, night))) return [];
    const { ready, state, obstacle } = whatsNext(order, terms, then);
    const wasCutOff = run?.status === "working" && state === "waiting" && !obstacle;
    const lackedOnlyConfig =
      obstacle?.on === "config" && (run ? run.status !== "waiting" : !prerequisiteOf(terms, then));
    if (!ready && !wasCutOff && !lackedOnlyConfig) return [];
    const isTakenBack = ({ at, data }: HistoryEvent) => data.before && at >= night.end - LAST_MINUTES;
    // An answer or a prerequisite that was finished by hand may be what made it ready.
    const since = Math.max(
      (run ? historyOf(chief, order.id).findLast((event) => !isTakenBack(event))?.at : order.approval?.at) ?? night.end,
      ...terms.after.map((id) => world.orders.get(id)?.closedAt ?? 0),
    );
    return since < night.end - LAST_MINUTES ? { id: order.id, since } : [];
  });
}

interface Cause {
  why: string;
  fix: string;
}

function causeOf(chief: Chief, world: World, gap: Gap, upSince: number): Cause {
  if (world.configProblem)
    return { why: "The config has an error", fix: "Fix the config before tonight. Settings shows the faulty line." };
  if (upSince > gap.start) {
    return {
      why: "Chief was not running, or the machine was off",
      fix: "Leave the machine on, and let `chief service install` keep Chief running.",
    };
  }
  const problem = readFact(chief, "dispatcher-problem");
  if (problem)
    return { why: `The last error was: ${problem.replace(/\.$/, "")}`, fix: "Fix that error before tonight." };
  return {
    why: "Chief had been started, so the machine was probably asleep",
    fix: "Leave the machine plugged in, with its lid open.",
  };
}

function missedQuestion(
  latest: Gap,
  gaps: MissedNight[],
  fix: string,
  { now }: World,
  timetables: Timetable[],
): QuestionDraft {
  const why = [...new Set(gaps.map((gap) => gap.why))].join(". Before that: ");
  const orders = [...new Set(gaps.flatMap((gap) => gap.orders))];
  // After several nights, an hour without its date would read as the end of the first.
  const end = formatTime(latest.end, gaps.length > 1 ? 0 : now);
  const { start } = gaps.at(-1) ?? latest;
  const [then, zone] = [timetables.findLast(({ since }) => since <= start)?.zone, timetables.at(-1)?.zone];
  const travelled = then && zone && then !== zone ? ` (${zone} time; Chief was on ${then} time then)` : "";
  const span = `${formatTime(start, now)} and ${end}${travelled}`;
  return {
    kind: "missed-night",
    cause: CAUSE,
    project: null,
    question: `Chief missed ${gaps.length > 1 ? `${gaps.length} nights` : "the night"}, and ${countOf(orders.length, "order")} did not run.`,
    context: `No night's cycle ran between ${span}. ${why}. Waiting then: ${listOf(orders, 10)}. Nothing was lost. What is still approved runs in the next window, or with “Run now”.`,
    recommendation: fix,
    options: [{ key: "ok", label: "Noted", recommended: true, effect: { do: "dismiss" } }],
  };
}
