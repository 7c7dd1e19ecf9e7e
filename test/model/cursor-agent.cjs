/*
 * Stands in for Cursor's `agent acp`, which no registry has. It follows https://cursor.com/docs/cli/acp, in plain
 * JSON-RPC. $TURN lists what it does with a prompt, and it appends each message that it gets to $TMPDIR/heard.
 */
const { execSync } = require("node:child_process");
const fs = require("node:fs");
const { join } = require("node:path");
const { createInterface } = require("node:readline");

if (process.argv[2] === "--version") {
  console.log("2026.10.22-27dcf5f");
  process.exit();
}

const { HOME, TMPDIR, CURSOR_API_KEY, TURN } = process.env;
const sessions = join(HOME, ".cursor/acp-sessions");
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const waiting = [];
const ask = (method, params) => new Promise((resolve) => send({ id: waiting.push(resolve) - 1, method, params }));
const never = () => new Promise(() => {});
let loggedIn = false;

const models = [{ value: "gpt-5[reasoning=high]", name: "gpt-5" }];
const configOptions = [
  { id: "m", name: "Model", category: "model", type: "select", currentValue: "", options: models },
];

async function take(step, sessionId) {
  const update = (fields) => send({ method: "session/update", params: { sessionId, update: fields } });
  if (step.say) update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text: step.say } });
  if (step.update) update(step.update);
  if (step.notify) send({ method: step.notify, params: step.params });
  if (step.ask) await ask(step.ask, step.params);
  if (step.permit) {
    const kinds = step.kinds ?? ["allow_always", "reject_once", "allow_once"];
    const options = kinds.map((kind) => ({ optionId: kind.replace("_", "-"), name: kind, kind }));
    const content = [{ type: "content", content: { type: "text", text: "x".repeat(step.padding ?? 0) } }];
    const toolCall = { toolCallId: `call_${waiting.length}`, content, ...step.permit };
    await ask("session/request_permission", { sessionId, toolCall, options });
  }
  if (step.run) execSync(step.run, { stdio: "ignore" });
  if (step.result) fs.writeFileSync(process.env.CHIEF_RESULT, JSON.stringify(step.result));
  if (step.fail) throw step.fail;
  if (step.exit !== undefined) process.exit(step.exit);
  if (step.hang) await never();
}

function needLogin() {
  if (!loggedIn) throw { code: -32000, message: "Authentication required" };
}

const methods = {
  initialize: () => ({
    protocolVersion: 1,
    agentCapabilities: { loadSession: true },
    authMethods: [{ id: "cursor_login", name: "Cursor Login" }],
  }),
  async authenticate() {
    const files = [".config/cursor/auth.json", ".cursor/auth.json"].map((name) => join(HOME, name));
    loggedIn = CURSOR_API_KEY ? CURSOR_API_KEY !== "expired" : files.some(fs.existsSync);
    return loggedIn ? {} : never();
  },
  "session/new"() {
    needLogin();
    const sessionId = `session-${process.hrtime.bigint()}`;
    fs.mkdirSync(sessions, { recursive: true });
    fs.writeFileSync(join(sessions, sessionId), "");
    return { sessionId, configOptions };
  },
  "session/load"({ sessionId }) {
    needLogin();
    if (!fs.existsSync(join(sessions, sessionId))) throw { code: -32602, message: "Session not found" };
    return { configOptions };
  },
  "session/set_config_option": () => ({ configOptions }),
  async "session/prompt"({ sessionId }) {
    const steps = JSON.parse(TURN);
    for (const step of steps) await take(step, sessionId);
    return { stopReason: steps.at(-1).stop ?? "end_turn" };
  },
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  fs.appendFileSync(join(TMPDIR, "heard"), `${line}\n`);
  const { id, method, params } = JSON.parse(line);
  if (!method) return waiting[id]();
  try {
    send({ id, result: await methods[method](params) });
  } catch (error) {
    send({ id, error });
  }
});
