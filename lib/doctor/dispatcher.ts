import type { Chief } from "@/lib/chief";
import { alarmsOf } from "@/lib/dispatch/health";
import type { World } from "@/lib/orders/world";
import { serviceStatus } from "@/lib/service/manage";
import { count } from "@/lib/text/words";
import { type Finding, finding } from "./finding";

/** `approved` counts the orders that wait for a night. With none, no night can be spoilt. */
export function examineDispatcher(chief: Chief, world: World, approved: number): Finding[] {
  const subject = "dispatcher";
  const level = approved ? "fault" : "warning";
  const loss = approved ? `, so ${count(approved, "approved order")} will not run.` : ".";
  const start = "Run `chief start`, or `chief service install` to keep it running.";
  const trouble = alarmsOf(chief, world).filter(({ kind }) => kind === "problem" || kind === "missed-night");
  return [
    world.dispatcher === "scheduled"
      ? finding(subject, "ok", "running")
      : finding(subject, level, `It is not running${loss}`, start),
    ...(world.paused ? [finding(subject, level, `Chief is paused${loss}`, "Run `chief resume`.")] : []),
    ...trouble.map(({ text }) => finding(subject, "warning", text)),
  ];
}

export async function examineService({ home, env }: Chief): Promise<Finding[]> {
  const { installed, running, manager, log, notes } = await serviceStatus({ home, env, platform: process.platform });
  const warning = (text: string, fix?: string) => finding("service", "warning", text, fix);
  if (!installed)
    return [warning("None is installed, so Chief ends with its terminal.", "Run `chief service install`.")];
  return [
    running
      ? finding("service", "ok", `running under ${manager}`)
      : warning("It is installed but not running.", `Read ${log}, then run \`chief service install\` again.`),
    ...notes.map((note) => warning(note)),
  ];
}
