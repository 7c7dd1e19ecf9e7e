export {
  approvalScopeOf,
  covers,
  fingerprint,
  hasDelivered,
  isHeld,
  mayContinue,
  needsConfirm,
  textHash,
  voidReason,
  wantsRun,
} from "./approval";
export {
  type AttachedFile,
  attachedFile,
  attachmentBytes,
  pruneAttachments,
  readFilesToAttach,
  storeAttachment,
} from "./attachments";
export { findOrder, getOrder } from "./find";
export { normalizeBody, normalizeLines, normalizeTitle } from "./format/normalize";
export { hasOrders, parseOrders } from "./format/parse";
export { slugify } from "./format/slug";
export { formatOrders } from "./format/write";
export { newGroupName, withItsGroup } from "./groups";
export { likelyFiles, sharedFile } from "./likely-files";
export { checkOrderSize, checkOwnerText, cleanFields, MAX_BODY } from "./limits";
export { cycleThrough, type Graph, invertGraph, reachableFrom } from "./prerequisites";
export { type Rank, rankOrders } from "./rank";
export { dueAt, startOfDate } from "./schedule";
export { fieldProblem, type OrderTerms, parseDate, readTerms } from "./terms";
