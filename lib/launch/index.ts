export { openBrowser } from "./browser";
export { HOST } from "./port";
export { runningUrl, signInLink } from "./running";
export { type StartOptions, startChief } from "./start";
export { STOP_GRACE, startWorker } from "./supervise";
export type { WebReport } from "./web";
export { withoutNpm } from "./without-npm";
