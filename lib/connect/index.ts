export { orderForAgent, queueForAgent } from "./agent-view";
export { planClaude } from "./claude";
export { judgeToolCall } from "./judge";
