import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../scratch";
import { sendJson, serveModel, startEvents, textOf } from "./server";

export { fault, result, say, shell, stall, steps, tool, usageLimit } from "./server";

const ERRORS = { 401: "authentication_error", 429: "rate_limit_error", 529: "overloaded_error" };

/** OpenCode would pause for over a minute in all between its own retries. */
const NO_PAUSE = { "retry-after-ms": "1" };

function quotaHeaders(status, { utilization, resetsAt }) {
  const reset = Math.floor(resetsAt / 1000);
  const values = { status, reset, "representative-claim": "five_hour" };
  const window = { "5h-status": status, "5h-reset": reset, "5h-utilization": utilization };
  return Object.fromEntries(
    Object.entries({ ...values, ...window }).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]),
  );
}

function usageHeaders({ quota, overageUntil }) {
  if (!overageUntil) return quota && quotaHeaders("allowed", quota);
  return {
    ...quotaHeaders("rejected", { utilization: 1, resetsAt: overageUntil }),
    "anthropic-ratelimit-unified-overage-status": "allowed",
    "anthropic-ratelimit-unified-overage-in-use": "true",
  };
}

export function readMessages(body) {
  const said = body.messages.filter(({ role }) => role !== "assistant").map(({ content }) => content);
  const results = said.flat().filter(({ type }) => type === "tool_result");
  return {
    prompt: said.map(textOf).join("\n"),
    system: textOf(body.system),
    results: results.map((each) => ({ text: textOf(each.content), isError: each.is_error === true })),
    tools: (body.tools ?? []).map(({ name }) => name),
  };
}

function toolCall(reply) {
  if (reply.shell) return { name: "Bash", input: { command: reply.shell } };
  return reply.result ? { name: "StructuredOutput", input: reply.result } : reply.tool;
}

/**
 * Sends a reply as Anthropic's Messages API does. A reply may add `quota: { utilization, resetsAt }`, `outputTokens`, and
 * `overageUntil` if it is paid for as extra usage until that reset.
 */
export function answerMessages(response, reply, call = toolCall(reply)) {
  if (reply.fault || reply.usageLimit) {
    const { status, message } = reply.fault ?? { status: 429, message: "Usage limit reached" };
    const headers = reply.usageLimit
      ? quotaHeaders("rejected", { utilization: 1, resetsAt: reply.usageLimit })
      : NO_PAUSE;
    const error = { type: ERRORS[status] ?? "api_error", message };
    return sendJson(response, status, { type: "error", error }, headers);
  }
  const send = startEvents(response, usageHeaders(reply));
  const usage = { input_tokens: 100, output_tokens: reply.outputTokens ?? 20 };
  const message = { id: `msg_${randomUUID()}`, type: "message", role: "assistant", model: "claude-sonnet-4-5" };
  send("message_start", { message: { ...message, content: [], usage } });
  if (reply.stall) return;
  const [block, delta] = call
    ? [
        { type: "tool_use", id: `toolu_${randomUUID()}`, name: call.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: reply.text },
      ];
  send("content_block_start", { index: 0, content_block: block });
  send("content_block_delta", { index: 0, delta });
  send("content_block_stop", { index: 0 });
  send("message_delta", { delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage });
  send("message_stop", {});
  response.end();
}

/**
 * A scripted model for the real Claude Code CLI; `./server` describes scripts. Only a builder is offered Bash:
 *
 *   const model = await claudeModel((request) =>
 *     request.tools.includes("Bash")
 *       ? steps(shell("echo hi > a.txt"), result({ status: "done" }))(request)
 *       : result({ verdict: "pass", findings: [] }));
 *   const config = { agents: { claude: model.agent(scratch.dir) } };
 */
export async function claudeModel(script) {
  const answer = (response, reply) => answerMessages(response, reply);
  const server = await serveModel(script, { path: "/v1/messages", read: readMessages, answer });
  /** An entry for `agents` in config.yaml. The CLI keeps its files under `dir`. */
  const agent = (dir) => {
    const configDir = join(dir, "claude-config");
    mkdirSync(configDir, { recursive: true });
    const env = {
      CLAUDE_CONFIG_DIR: configDir,
      ANTHROPIC_BASE_URL: server.url,
      CLAUDE_CODE_OAUTH_TOKEN: "dummy-token",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_MAX_RETRIES: "0",
    };
    return { type: "claude", bin: join(ROOT, "node_modules/.bin/claude"), env };
  };
  return { ...server, agent };
}
