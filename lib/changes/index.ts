export { type Act, asSeen, changeOrder, inOneAct, refuseClosed, type Target } from "./change";
export { createOrder } from "./create";
export { applyEdit, type Edit, editOrders } from "./edit";
export { importOrders } from "./import";
export { orderFromStep, queueStep } from "./next-step";
export { scanProjects } from "./scan-projects";
export { applyVerdict, triage, type Verdict } from "./triage";
export { undo } from "./undo";
export { watchRepo } from "./watch-repo";
