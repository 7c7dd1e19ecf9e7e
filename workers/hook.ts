import { json } from "node:stream/consumers";
import { guardToolCall } from "@/lib/connect";

// Claude Code's PreToolUse hook. It blocks on exit 2 alone, and lets the call through if a hook times out or fails.
function refuse(reason: string): never {
  console.error(reason);
  process.exit(2);
}

setTimeout(refuse, 20_000, "Chief's hook was not told which call to check, so the call was stopped.").unref();
try {
  const call = (await json(process.stdin)) as { tool_name: string; tool_input: Record<string, unknown>; cwd?: string };
  const [root] = process.argv.slice(2);
  if (!root || typeof call.tool_name !== "string") throw new Error("it got no home or no tool");
  const refusal = guardToolCall(call.tool_name, call.tool_input, {
    root,
    cwd: call.cwd ?? process.cwd(),
    env: process.env,
  });
  if (refusal) refuse(refusal);
} catch (error) {
  refuse(`Chief's hook could not check this call, so it was stopped: ${error}`);
}
