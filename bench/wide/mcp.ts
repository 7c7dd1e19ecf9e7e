import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { chief } from "../chief";
import { timed } from "../measure";
import { type Bench, closeAtEnd } from "../site";
import type { WideHome } from "./home";
import type { Trials } from "./trials";

export async function mcpTrials(bench: Bench, { site, project, landed }: WideHome): Promise<Trials> {
  const [command = "", ...args] = chief("mcp");
  const client = new Client({ name: "bench", version: "1" });
  const env = site.env as Record<string, string>;
  await client.connect(new StdioClientTransport({ command, args, env, cwd: site.dir }));
  closeAtEnd(bench, client);
  const call = (name: string, input: Record<string, unknown>) =>
    timed(async () => {
      const { isError, content } = await client.callTool({ name, arguments: input });
      if (isError) throw new Error(`${name} failed: ${JSON.stringify(content)}`);
    });
  return {
    list_orders: () => call("list_orders", {}),
    read_order: () => call("read_order", { id: landed.orderId }),
    propose_order: (round) => call("propose_order", { project, title: `Drop the old flag, ${round}` }),
    "propose_order, all projects": (round) => call("propose_order", { projects: "all", title: `Pin Node, ${round}` }),
  };
}
