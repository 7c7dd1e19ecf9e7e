export {
  approvalScopeOf,
  covers,
  fingerprint,
  isHeld,
  mayContinue,
  needsConfirm,
  textHash,
  voidReason,
} from "./approval";
export { findOrder, getOrder, revertOf } from "./find";
export { normalizeBody, normalizeLines, normalizeTitle } from "./format/normalize";
export { hasOrders, parseOrders } from "./format/parse";
export { slugify } from "./format/slug";
export { formatOrders } from "./format/write";
export { checkOrderSize, checkOwnerText, cleanFields, MAX_BODY } from "./limits";
export { cycleThrough, type Graph, invertGraph, reachableFrom } from "./prerequisites";
export { type Rank, rankOrders } from "./rank";
export { fieldProblem, type OrderTerms, parseDate, readTerms } from "./terms";
