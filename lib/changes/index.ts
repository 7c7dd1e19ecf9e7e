export { type Batch, changeOrder, getOrderAsSeen, inBatch, type OrderTarget, refuseClosed } from "./change";
export { createOrder } from "./create";
export { applyOrderEdit, editOrders, type OrderEdit } from "./edit";
export { importOrders } from "./import";
export { orderForNextStep, queueNextStep } from "./next-step";
export { scanProjects } from "./scan-projects";
export { applyTriageAction, type TriageAction, triage } from "./triage";
export { undoBatch } from "./undo";
export { verifyRepoIdentity } from "./verify-repo";
