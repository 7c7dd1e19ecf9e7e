import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../scratch";
import { answerMessages, readMessages } from "./claude";
import { serveModel } from "./server";

export { fault, result, say, shell, stall, steps, tool } from "./server";

const WRITTEN = "The result is written.";

const bash = (command) => ({ name: "bash", input: { command, description: "Run a command" } });

/** A result takes two replies: a command that writes it, and a last word once that has run. */
function answer(response, reply, request) {
  if (!reply.result) return answerMessages(response, reply, reply.shell ? bash(reply.shell) : reply.tool);
  if (JSON.stringify(request.body.messages.at(-1)).includes(WRITTEN))
    return answerMessages(response, { text: "Done." });
  const write = `cat > "$CHIEF_RESULT" <<'END' && echo '${WRITTEN}'\n${JSON.stringify(reply.result)}\nEND`;
  return answerMessages(response, reply, bash(write));
}

/** A scripted model for the real OpenCode CLI; `./server` describes scripts. Every role is offered a shell. */
export async function opencodeModel(script) {
  const server = await serveModel(script, { path: "/v1/messages", read: readMessages, answer });
  /** An entry for `agents` in config.yaml. The CLI keeps its files under `dir`. `cost` is USD per million tokens. */
  const agent = (dir, cost = { input: 0, output: 0 }) => {
    const home = join(dir, "opencode-home");
    // OpenCode installs its plugin kit into a config folder that lacks one.
    const configDir = join(home, "config", "opencode");
    mkdirSync(join(configDir, "node_modules"), { recursive: true });
    const dependencies = { "@opencode-ai/plugin": "*" };
    writeFileSync(join(configDir, "package-lock.json"), JSON.stringify({ packages: { "": { dependencies } } }));
    const options = { baseURL: `${server.url}/v1`, apiKey: "{env:SCRIPTED_API_KEY}" };
    const models = { model: { cost, limit: { context: 200_000, output: 8000 } } };
    const config = { provider: { scripted: { npm: "@ai-sdk/anthropic", options, models } } };
    const env = {
      ...Object.fromEntries(
        ["config", "data", "cache", "state"].map((kind) => [`XDG_${kind.toUpperCase()}_HOME`, join(home, kind)]),
      ),
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      SCRIPTED_API_KEY: "dummy-token",
      npm_config_registry: server.url,
    };
    return { type: "opencode", bin: join(ROOT, "node_modules/.bin/opencode"), model: "scripted/model", env };
  };
  return { ...server, agent };
}
