import { agentStatus } from "@/lib/agents";
import { noInput, route } from "@/lib/http";

export const GET = route(noInput, (chief) => {
  const { builder, reviewer, agents } = chief.config();
  const inUse = Object.entries(agents).filter(([name]) => name === builder || name === reviewer);
  return Promise.all(inUse.map(async ([name, agent]) => ({ name, ...(await agentStatus(agent, chief.env)) })));
});
