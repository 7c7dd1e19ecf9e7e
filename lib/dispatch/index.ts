export { type Attendance, awaitRest, dispatchNow } from "./attend";
export { runDaemon } from "./daemon";
export { runErrands } from "./errands";
export { alarmsOf } from "./health";
export { pingHeartbeat } from "./heartbeat";
export { type NightEnv, nightEnv } from "./night-env";
export { openRequests, request } from "./requests";
export { restore } from "./restore";
