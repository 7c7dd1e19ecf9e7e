import { setTimeout as sleep } from "node:timers/promises";
import cron, { type ScheduledTask } from "node-cron";
import { scanProjects } from "@/lib/changes";
import { followMachineZone, localZone } from "@/lib/config";
import { messageOf } from "@/lib/errors";
import { configOrDefaults, loadWorld } from "@/lib/queue";
import { keepAwake } from "@/lib/service";
import type { Chief } from "@/lib/store";
import { MINUTE, SECOND } from "@/lib/text";
import { Dispatcher } from "./dispatcher";
import { hasWorkAhead } from "./health";
import { pingHeartbeat } from "./heartbeat";
import { tryDispatcherLock } from "./lock";
import { backgroundSyncTasks } from "./sync-tasks";

const LOOK_EVERY = SECOND;
const SYNC_EVERY = 15 * SECOND;
const SCAN_EVERY = 5 * MINUTE;

/** The dispatcher that stays: it follows the schedule in the config, and runs the sync tasks between cycles. */
export async function runDaemon(chief: Chief, signal: AbortSignal, warn: (message: string) => void): Promise<void> {
  let lock = tryDispatcherLock(chief);
  for (; !lock && !signal.aborted; lock = tryDispatcherLock(chief)) await sleep(500);
  if (!lock) return;

  const awake = keepAwake();
  const syncTasks = backgroundSyncTasks(chief, warn);
  const due = { sync: 0, scan: 0, awake: true };
  const dispatcher = new Dispatcher(chief, {
    scheduled: true,
    signal,
    warn,
    afterChange: () => Object.assign(due, { sync: 0, awake: true }),
    afterCycle: () => {
      due.scan = chief.now() + SCAN_EVERY + MINUTE;
      void pingHeartbeat(chief.config().heartbeat).then((problem) => problem && warn(problem));
    },
  });

  let schedule: { expression: string; timezone?: string; task: ScheduledTask } | undefined;
  let seenConfig: unknown;
  const look = async () => {
    followMachineZone();
    const { config, configProblem } = configOrDefaults(chief);
    if (configProblem) return;
    const timezone = localZone();
    if (config.dispatch.schedule !== schedule?.expression || timezone !== schedule.timezone) {
      await schedule?.task.destroy();
      const task = cron.schedule(config.dispatch.schedule, () => dispatcher.tick(), { timezone });
      // node-cron drops a tick that it could not make on time, as after sleep.
      task.on("execution:missed", () => dispatcher.tick());
      schedule = { expression: config.dispatch.schedule, timezone, task };
    }
    if (config !== seenConfig || chief.now() >= due.scan) {
      seenConfig = config;
      due.scan = chief.now() + SCAN_EVERY;
      await scanProjects(chief);
      dispatcher.wake();
    }
    if (due.awake) {
      due.awake = false;
      awake.set(hasWorkAhead(loadWorld(chief)));
    }
    if (chief.now() >= due.sync) {
      due.sync = chief.now() + SYNC_EVERY;
      syncTasks.start();
    }
  };

  const ended = new AbortController();
  const looking = (async () => {
    while (!ended.signal.aborted) {
      await look().catch((error) => warn(messageOf(error)));
      await sleep(LOOK_EVERY, undefined, { signal: ended.signal }).catch(() => {});
    }
  })();
  try {
    await dispatcher.serve();
  } finally {
    ended.abort();
    await looking;
    await syncTasks.stop();
    await schedule?.task.destroy();
    awake.set(false);
    lock.release();
  }
}
