export { webChief } from "./chief";
export { guardRequest, isBodyTooLarge } from "./guard";
export { contentSecurityPolicy, NO_STORE, SECURITY_HEADERS } from "./headers";
export { contentInput, seenTargetInput, targetInput } from "./order-input";
export { refuseOversized } from "./responses";
export { noInput, type Route, route } from "./route";
export { versionStream } from "./version-stream";
