export { guardRequest } from "./access";
export { refuseOversized } from "./answers";
export { overflows } from "./body";
export { webChief } from "./chief";
export { contentSecurityPolicy, NO_STORE, SECURITY_HEADERS } from "./headers";
export { content, seenTarget, target } from "./order-input";
export { noInput, type Route, route } from "./route";
export { versionStream } from "./version-stream";
