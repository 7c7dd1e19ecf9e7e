export { webChief } from "./chief";
export { bearerOf, expireOldCookies, storageNameOf } from "./credentials";
export { isBodyTooLarge } from "./guard";
export { guardRequest } from "./guard-request";
export { contentSecurityPolicy, NO_STORE, nonceFor, SECURITY_HEADERS } from "./headers";
export { contentInput, seenTargetInput, targetInput } from "./order-input";
export { refuseOversized } from "./responses";
export { noInput, type Route, route } from "./route";
export { versionStream } from "./version-stream";
