import { gte } from "drizzle-orm";
import { cycles } from "@/db";
import { lastNight } from "@/lib/config";
import { lastCheck } from "@/lib/intake";
import { undelivered } from "@/lib/notify";
import { loadWorld, type World, whatsNext } from "@/lib/queue";
import { type Chief, readFact } from "@/lib/store";
import { countOf, formatTime } from "@/lib/text";

export interface Alarm {
  kind: "config" | "down" | "problem" | "missed-night" | "undelivered" | "sync";
  text: string;
}

/** Whether something is running, or will once its hour comes. */
export function hasWorkAhead(world: World): boolean {
  return world.queue.some(({ order, terms }) => {
    if (!order.approval && !world.runs.has(order.id)) return false;
    const { ready, state, obstacle } = whatsNext(order, terms, world);
    return ready || state === "running" || ["agent", "budget", "outage"].includes(obstacle?.on ?? "");
  });
}

/** What is wrong with Chief itself, worst first. It comes before anything else that a screen says. */
export function alarmsOf(chief: Chief, world = loadWorld(chief)): Alarm[] {
  const alarms: Alarm[] = [];
  const problem = readFact(chief, "dispatcher-problem");
  if (world.configProblem)
    alarms.push({ kind: "config", text: `Nothing starts until the config is fixed. ${world.configProblem}` });
  if (world.dispatcher !== "scheduled") {
    alarms.push({
      kind: "down",
      text: "The dispatcher is not running, so nothing runs by itself. Start it with `chief start`.",
    });
  }
  if (problem && !world.configProblem)
    alarms.push({ kind: "problem", text: `The last cycle had an error. ${problem}` });

  const night = lastNight(world.config.dispatch.window, world.now);
  const left = world.queue.filter(
    ({ order }) => order.approval && order.approval.at < night.end && !world.runs.has(order.id),
  );
  const since = Math.max(night.start, Math.min(...left.map(({ order }) => order.approval?.at ?? 0)));
  // The next cycle comes within minutes, so an order approved in the night's last quarter of an hour was not missed.
  if (left.length && night.end - since > 15 * 60_000 && !hadCycle(chief, since, world, night.end)) {
    const span = `${formatTime(since, world.now)} and ${formatTime(night.end, world.now)}`;
    const text = `Chief missed the night: no cycle ran between ${span}. ${countOf(left.length, "approved order")} did not run.`;
    alarms.push({ kind: "missed-night", text });
  }
  return world.configProblem ? alarms : [...alarms, ...syncAlarms(chief, world)];
}

function syncAlarms(chief: Chief, { config }: World): Alarm[] {
  const [mailbox, mail] = [readFact(chief, "mailbox-problem"), lastCheck(chief, config.mail)?.problem];
  const problems = [
    mailbox && `Proposals wait in the mailbox, and are safe there. ${mailbox}`,
    mail && `The mail folder was not read. ${mail}`,
    readFact(chief, "ledger-problem"),
  ];
  return [
    ...undelivered(chief, config).map((text): Alarm => ({ kind: "undelivered", text })),
    ...problems.flatMap((text): Alarm[] => (text ? [{ kind: "sync", text }] : [])),
  ];
}

/** With a window that is always open, a later cycle has made up for the night. */
function hadCycle(chief: Chief, since: number, world: World, end: number): boolean {
  const first = chief.db.select().from(cycles).where(gte(cycles.at, since)).orderBy(cycles.at).get();
  return first !== undefined && (first.at <= end || world.config.dispatch.window === "always");
}
