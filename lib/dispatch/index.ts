export { runDaemon } from "./daemon";
export { alarmsOf } from "./health";
export { pingHeartbeat } from "./heartbeat";
export { askAboutMissedNights, wasNightMissed } from "./missed-night";
export { type NightEnv, nightEnv } from "./night-env";
export { restoreBackup } from "./restore";
export { runSyncTasks } from "./sync-tasks";
export { dispatchNow, type WaitOptions, waitUntilRunStops } from "./wait";
