import { revertOrder, sendNote, startNow } from "@/lib/actions";
import { scanProjects } from "@/lib/changes";
import { type Attendance, awaitRest, dispatchNow, pingHeartbeat, runErrands } from "@/lib/dispatch";
import { getOrder } from "@/lib/orders";
import { openQuestions } from "@/lib/questions";
import { type Chief, isPaused } from "@/lib/store";
import { count } from "@/lib/text";
import { interruption } from "./interruption";
import { print, say } from "./output";
import { followProgress } from "./progress";
import { open } from "./session";
import { printNext } from "./triage";

/** Shows the stages as they begin, then does the errands. Returns the orders that were worked on. */
export async function attended(chief: Chief, wait: (attendance: Attendance) => Promise<void>): Promise<string[]> {
  const progress = followProgress(chief);
  try {
    await wait({ signal: interruption(), warn: say });
  } finally {
    progress.stop();
  }
  await runErrands(chief, say);
  return progress.orders();
}

export async function dispatch(options: { drain?: boolean }): Promise<void> {
  const chief = open();
  const orders = await attended(chief, (attendance) =>
    dispatchNow(chief, options.drain ? "drain" : "cycle", attendance),
  );
  const problem = await pingHeartbeat(chief.config().heartbeat);
  if (problem) say(problem);
  printNext(chief, orders);
  if (isPaused(chief)) say("Chief is paused. `chief resume` lets work start.");
  else if (orders.length === 0) say("No order was ready. `chief list` says why for each.");
  const questions = openQuestions(chief).length;
  if (questions) say(`${count(questions, "question")} for you: chief needs`);
}

export async function scannedFor(id: string): Promise<Chief> {
  const chief = open();
  const { project } = getOrder(chief, id);
  await scanProjects(chief, (name) => name === project);
  return chief;
}

export async function runToRest(chief: Chief, orderId: string): Promise<void> {
  await attended(chief, (attendance) => awaitRest(chief, orderId, attendance));
  printNext(chief, [orderId]);
}

export async function run(id: string, options: { plan?: boolean }): Promise<void> {
  const chief = await scannedFor(id);
  await runToRest(chief, startNow(chief, { id }, options.plan ? "planned" : undefined).orderId);
}

export async function revert(id: string): Promise<void> {
  const chief = await scannedFor(id);
  await runToRest(chief, await revertOrder(chief, id));
}

export function note(id: string, text: string): void {
  sendNote(open(), id, text);
  print("The run gets your note when its current stage ends.");
}
