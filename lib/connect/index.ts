export { orderForAgent, queueForAgent } from "./agent-view";
export { planClaude } from "./claude";
export { guardToolCall } from "./guard";
