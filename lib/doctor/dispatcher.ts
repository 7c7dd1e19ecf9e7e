import type { Config } from "@/lib/config";
import { alarmsOf } from "@/lib/dispatch";
import { desktopAdvice } from "@/lib/notify";
import type { World } from "@/lib/queue";
import { serviceStatus } from "@/lib/service";
import type { Chief } from "@/lib/store";
import { countOf } from "@/lib/text";
import { type Diagnosis, diagnosis } from "./diagnosis";

/** `approved` counts the orders that wait for a night. With none, a stopped dispatcher blocks nothing. */
export function examineDispatcher(chief: Chief, world: World, approved: number): Diagnosis[] {
  const subject = "dispatcher";
  const level = approved ? "fault" : "warning";
  const loss = approved ? `, so ${countOf(approved, "approved order")} will not run.` : ".";
  const start = "Run `chief start`, or `chief service install` to keep it running.";
  const trouble = alarmsOf(chief, world).filter(({ kind }) => kind === "problem");
  const missed = world.questions.filter(({ kind }) => kind === "missed-night");
  return [
    world.dispatcher === "scheduled"
      ? diagnosis(subject, "ok", "running")
      : diagnosis(subject, level, `It is not running${loss}`, start),
    ...(world.paused ? [diagnosis(subject, level, `Chief is paused${loss}`, "Run `chief resume`.")] : []),
    ...trouble.map(({ text }) => diagnosis(subject, "warning", text)),
    ...missed.map(({ question, recommendation }) => diagnosis(subject, "warning", question, recommendation ?? start)),
  ];
}

export async function examineService({ home, env }: Chief, platform = process.platform): Promise<Diagnosis[]> {
  const { installed, running, manager, log, notes } = await serviceStatus({ home, env, platform });
  const warning = (text: string, fix?: string) => diagnosis("service", "warning", text, fix);
  if (!installed) {
    const none = warning("None is installed, so Chief stops when its terminal closes.", "Run `chief service install`.");
    return [none, ...notes.map((note) => warning(note))];
  }
  return [
    running
      ? diagnosis("service", "ok", `running under ${manager}`)
      : warning("It is installed but not running.", `Read ${log}, then run \`chief service install\` again.`),
    ...notes.map((note) => warning(note)),
  ];
}

/** osascript succeeds whether or not macOS shows its banner, so only the owner can tell. */
export function examineChannels({ notify }: Config, platform: NodeJS.Platform): Diagnosis[] {
  const advice = desktopAdvice(platform);
  if (!advice || notify.channels.length === 0 || notify.channels.some(({ type }) => type !== "desktop")) return [];
  const text = "The desktop is the only channel, and macOS does not say whether it shows Chief's notifications.";
  return [diagnosis("notifications", "warning", text, `Run \`chief notify-test\`. ${advice}`)];
}
