export { answerQuestion } from "./answer";
export { handOver } from "./hand-over";
export { sendNote } from "./note";
export { reorder } from "./reorder";
export { revertOrder } from "./revert";
export { startNow } from "./start-now";
export { submit } from "./submit";
