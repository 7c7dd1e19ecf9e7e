import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished } from "vitest";
import { ROOT } from "../../test/scratch";

/** The SDK's client on `chief mcp`. The test fails if anything but protocol appears on stdout. */
export async function mcpClient(w, cwd = w.dir) {
  const client = new Client({ name: "test-agent", version: "1" });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  const args = [join(ROOT, "bin/chief.js"), "mcp"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: w.env, cwd }));
  onTestFinished(async () => {
    await client.close();
    expect(errors).toEqual([]);
  });
  const call = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return isError ? { error: content[0].text } : JSON.parse(content[0].text);
  };
  return { client, call };
}
