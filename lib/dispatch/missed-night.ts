import { statSync } from "node:fs";
import { and, between, desc, gte, inArray, lte } from "drizzle-orm";
import { createTask } from "node-cron";
import { cycles, events, type HistoryEvent, type Order } from "@/db";
import { type Config, lastNight, nextAt, nightSpan } from "@/lib/config";
import { readTerms, voidReason } from "@/lib/orders";
import { openQuestionFor, raiseQuestion } from "@/lib/questions";
import { configOrDefaults, loadWorld, prerequisiteOf, type World, whatsNext } from "@/lib/queue";
import { type Chief, historyOf, type MissedNight, readFact, writeFact } from "@/lib/store";
import { countOf, DAY, formatTime, HOUR, listOf, MINUTE } from "@/lib/text";
import type { QuestionDraft } from "@/lib/types";

type Night = ReturnType<typeof lastNight>;

type Gap = Omit<MissedNight, "why">;
type Timetable = Pick<Config["dispatch"], "window" | "schedule">;

const CAUSE = "missed-night";

/** Work that became ready in a night's last minutes was not missed. */
const LAST_MINUTES = 15 * MINUTE;
const LOOK_BACK = 60 * DAY;

/** What says when cycles are due. A night is judged by the one that held then. */
function timetableOf({ window, schedule }: Timetable): string {
  return JSON.stringify([window, schedule, Intl.DateTimeFormat().resolvedOptions().timeZone]);
}

/** Null before the first was recorded. */
function recordedTimetable(chief: Chief): Timetable | null {
  const [window, schedule] = JSON.parse(readFact(chief, "nights")?.timetable || "[]");
  return window ? { window, schedule } : null;
}

/** While the config is broken, nights are expected as it last said. */
function currentTimetable(chief: Chief): Timetable | null {
  const { config, configProblem } = configOrDefaults(chief);
  return configProblem ? recordedTimetable(chief) : config.dispatch;
}

/** From the daemon's first start on, the owner counts on nights. */
export function expectNights(chief: Chief): void {
  if (!readFact(chief, "nights")) writeFact(chief, "nights", { judgedUntil: chief.now(), timetable: "" });
}

/**
 * Judges each night that has ended, once, and asks about those that should have run and did not.
 * `upSince` is when the dispatcher that calls was started.
 */
export function askAboutMissedNights(chief: Chief, upSince = chief.now()): void {
  const current = currentTimetable(chief);
  if (!current) return;
  const timetable = timetableOf(current);
  const due = () => {
    const known = readFact(chief, "nights");
    const { end } = lastNight(current.window, chief.now());
    return known && (known.timetable !== timetable || known.judgedUntil < end) ? known : null;
  };
  if (!due()) return;
  chief.write(() => {
    const known = due();
    if (!known) return;
    const world = under(loadWorld(chief), current);
    const gaps =
      known.timetable === timetable
        ? gapsBetween(chief, world, known.judgedUntil, world.now)
        : gapsAcrossChange(chief, world, known);
    const [latest] = gaps;
    if (latest) {
      const { why, fix } = causeOf(chief, world, latest, upSince);
      const unanswered = openQuestionFor(chief, CAUSE) ? readFact(chief, "missed-nights") : null;
      const nights = [...gaps.map((gap) => ({ ...gap, why })), ...(unanswered ?? [])];
      raiseQuestion(chief, missedQuestion(latest, nights, fix, world), []);
      writeFact(chief, "missed-nights", nights);
    }
    writeFact(chief, "nights", { judgedUntil: world.now, timetable, missed: latest?.end ?? known.missed });
  });
}

/** `day` is a night and the day after it. The log may give that night other limits, if the window has changed. */
export function wasNightMissed(chief: Chief, day: Night): boolean {
  const missed = readFact(chief, "nights")?.missed ?? 0;
  return day.start < missed && missed <= day.end;
}

function under(world: World, { window, schedule }: Timetable): World {
  return { ...world, config: { ...world.config, dispatch: { ...world.config.dispatch, window, schedule } } };
}

/** The earlier timetable holds until the config was last written, and the current one from then on. */
function gapsAcrossChange(chief: Chief, world: World, known: { judgedUntil: number; timetable: string }): Gap[] {
  const earlier = recordedTimetable(chief);
  // Nothing says when the time zone changed, and so at which hours its nights were.
  if (!earlier || timetableOf(earlier) !== known.timetable) return [];
  const written = Math.floor(statSync(chief.home.config, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  // A file that was moved into place keeps an older date.
  const changedAt = written > known.judgedUntil ? Math.min(written, world.now) : world.now;
  const before = under(world, earlier);
  const underWay = lastNight(earlier.window, nextAt(nightSpan(earlier.window).to, changedAt));
  const { end } = lastNight(world.config.dispatch.window, changedAt);
  // A night that the change has cut short ends with the new window.
  const cutShort = gapsIn(chief, before, { start: Math.max(underWay.start, known.judgedUntil), end });
  return [
    ...gapsBetween(chief, world, changedAt, world.now),
    ...cutShort,
    ...gapsBetween(chief, before, known.judgedUntil, changedAt),
  ];
}

/** Of the nights that ended in that time, the latest first. */
function gapsBetween(chief: Chief, world: World, since: number, until: number): Gap[] {
  const { window } = world.config.dispatch;
  const gaps: Gap[] = [];
  const from = Math.max(since, world.now - LOOK_BACK);
  for (let night = lastNight(window, until); night.end > from; night = lastNight(window, night.start))
    gaps.push(...gapsIn(chief, world, { start: Math.max(night.start, from), end: night.end }));
  return gaps;
}

function gapsIn(chief: Chief, world: World, night: Night): Gap[] {
  const gap = night.start < night.end && gapIn(chief, worldAt(chief, world, night.end - LAST_MINUTES), night);
  return gap ? [gap] : [];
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

function gapIn(chief: Chief, world: World, night: Night): Gap | null {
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
  if (!firesBetween(world.config.dispatch.schedule, firstDue, end - LAST_MINUTES)) return null;
  const ready = waiting.map(({ id }) => id);
  return { start, end, orders: withFollowers(world, night, ready) };
}

/** Adds the approved orders that waited only for these, and so would have followed in the same night. */
function withFollowers(world: World, night: Night, ids: string[]): string[] {
  const isMet = (id: string) => ids.includes(id) || world.orders.get(id)?.closed === "done";
  const followers = world.queue.flatMap(({ order, terms }) => {
    const follows = !ids.includes(order.id) && terms.after.some((id) => ids.includes(id)) && terms.after.every(isMet);
    return follows && wasApproved(order, world, night) ? order.id : [];
  });
  return followers.length ? withFollowers(world, night, [...ids, ...followers]) : ids;
}

/** The orders that a cycle would have taken up. */
function waitingIn(chief: Chief, world: World, night: Night): { id: string; since: number }[] {
  // By the night's clock, as an approval may have lapsed since.
  const then = { ...world, now: night.start, paused: false, dispatcher: "down" } as const;
  return world.queue.flatMap(({ order, terms }) => {
    const run = world.runs.get(order.id);
    if (!run && !wasApproved(order, world, night)) return [];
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

function firesBetween(schedule: string, from: number, to: number): boolean {
  const task = createTask(schedule, () => {});
  try {
    for (let at = Math.ceil(from / MINUTE) * MINUTE; at <= to; at += MINUTE) if (task.match(new Date(at))) return true;
    return false;
  } finally {
    void task.destroy();
  }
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

function missedQuestion(latest: Gap, gaps: MissedNight[], fix: string, { now }: World): QuestionDraft {
  const why = [...new Set(gaps.map((gap) => gap.why))].join(". Before that: ");
  const orders = [...new Set(gaps.flatMap((gap) => gap.orders))];
  // After several nights, an hour without its date would read as the end of the first.
  const end = formatTime(latest.end, gaps.length > 1 ? 0 : now);
  const span = `${formatTime(gaps.at(-1)?.start ?? latest.start, now)} and ${end}`;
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
