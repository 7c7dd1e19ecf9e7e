export { type Batch, changeOrder, getOrderAsSeen, inBatch, mustStop, type OrderTarget, refuseClosed } from "./change";
export { createOrder } from "./create";
export { applyOrderEdit, editOrders, type OrderEdit } from "./edit";
export {
  closeTickedOrders,
  declineOffers,
  followedFiles,
  followFile,
  forgetComparisons,
  keyOfItem,
} from "./followed-files";
export { importOrders } from "./import";
export { IMPORT_OF, type Matches, matchItems, PASTED_TEXT } from "./match-items";
export { ordersForNextSteps, queueNextStep } from "./next-step";
export { listingsIn } from "./recurrence";
export { markRestored, markReverted, stopRepeating } from "./reverted";
export { scanProjects } from "./scan-projects";
export { applyTriageAction, type TriageAction, triage } from "./triage";
export { undoBatch } from "./undo";
export { verifyRepoIdentity } from "./verify-repo";
export { weighProject } from "./weigh";
