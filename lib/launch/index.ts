export { openBrowser } from "./browser";
export { runningUrl, signInLink } from "./running";
export { type StartOptions, startChief } from "./start";
export { STOP_GRACE, startWorker } from "./supervise";
export type { WebReport } from "./web";
export { withoutNpm } from "./without-npm";
