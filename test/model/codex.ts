import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../scratch";
import { sendJson, serveModel, startEvents, textOf } from "./server";

export { fault, result, say, shell, stall, steps, tool, usageLimit } from "./server";

function read(body) {
  const said = (role) => body.input.filter((item) => item.role === role).map(({ content }) => textOf(content));
  const outputs = body.input.filter(({ type }) => type?.endsWith("_call_output"));
  return {
    prompt: said("user").join("\n"),
    system: [body.instructions, ...said("developer")].join("\n"),
    results: outputs.map(({ output }) => ({
      text: textOf(output),
      isError: /exited with code [1-9]/.test(textOf(output)),
    })),
    tools: (body.tools ?? []).map(({ name, type }) => name ?? type),
  };
}

function itemFor(reply) {
  const call = reply.shell ? { name: "exec_command", input: { cmd: reply.shell, yield_time_ms: 30_000 } } : reply.tool;
  if (call) {
    const { name, namespace, input } = call;
    return { type: "function_call", call_id: randomUUID(), name, namespace, arguments: JSON.stringify(input) };
  }
  const text = reply.result ? JSON.stringify(reply.result) : reply.text;
  return { type: "message", role: "assistant", id: `msg_${randomUUID()}`, content: [{ type: "output_text", text }] };
}

function answer(response, reply) {
  if (reply.fault) return sendJson(response, reply.fault.status, { error: { message: reply.fault.message } });
  if (reply.usageLimit) {
    const error = { type: "usage_limit_reached", plan_type: "plus", resets_at: Math.floor(reply.usageLimit / 1000) };
    return sendJson(response, 429, { error });
  }
  const send = startEvents(response);
  const id = `resp_${randomUUID()}`;
  send("response.created", { response: { id } });
  if (reply.stall) return;
  send("response.output_item.done", { item: itemFor(reply) });
  send("response.completed", { response: { id, usage: { input_tokens: 100, output_tokens: 20, total_tokens: 120 } } });
  response.end();
}

/** A scripted model for the real Codex CLI; `./server` describes scripts. Every role is offered a shell. */
export async function codexModel(script) {
  const server = await serveModel(script, { path: "/v1/responses", read, answer });
  /** An entry for `agents` in config.yaml. The CLI keeps its files under `dir`. */
  const agent = (dir) => {
    const home = join(dir, "codex-home");
    mkdirSync(home, { recursive: true });
    const env = { CODEX_HOME: home, OPENAI_BASE_URL: `${server.url}/v1`, OPENAI_API_KEY: "dummy-token" };
    return { type: "codex", bin: join(ROOT, "node_modules/.bin/codex"), env };
  };
  return { ...server, agent };
}
