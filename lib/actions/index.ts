export { answerQuestion } from "./answer";
export { handOverWorktree } from "./hand-over";
export { sendNote } from "./note";
export { reorderOrder } from "./reorder";
export { revertOrder } from "./revert";
export { startNow } from "./start-now";
export { submitWork } from "./submit";
