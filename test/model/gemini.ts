import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { join } from "node:path";
import { ROOT } from "../scratch";
import { sendJson, serveModel, textOf } from "./server";

export { fault, result, say, shell, stall, steps, tool } from "./server";

const MODEL = "gemini-2.5-pro";
const WRITTEN = "The result is written.";

function read(sent) {
  const body = sent.request ?? sent;
  const parts = body.contents.filter(({ role }) => role === "user").flatMap((content) => content.parts);
  return {
    prompt: textOf(parts),
    system: textOf(body.systemInstruction?.parts),
    results: parts.flatMap(({ functionResponse: { response } = {} }) =>
      response ? { text: response.output ?? response.error, isError: "error" in response } : [],
    ),
    tools: (body.tools ?? []).flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)),
  };
}

/** A result takes two replies: a command that writes it, and a last word once that has run. */
function partOf(reply, { results }) {
  const run = (command) => ({ functionCall: { name: "run_shell_command", args: { command } } });
  if (reply.shell) return run(reply.shell);
  if (reply.tool) return { functionCall: { name: reply.tool.name, args: reply.tool.input } };
  if (!reply.result) return { text: reply.text };
  if (results.at(-1)?.text.includes(WRITTEN)) return { text: "Done." };
  return run(`cat > "$CHIEF_RESULT" <<'END' && echo '${WRITTEN}'\n${JSON.stringify(reply.result)}\nEND`);
}

function answer(response, reply, request) {
  if (reply.fault) {
    const { status, message } = reply.fault;
    return sendJson(response, status, { error: { code: status, message } });
  }
  response.writeHead(200, { "content-type": "text/event-stream" });
  if (reply.stall) return response.flushHeaders();
  const chunk = {
    candidates: [{ content: { role: "model", parts: [partOf(reply, request)] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 10, totalTokenCount: 20 },
  };
  response.end(`data: ${JSON.stringify(request.body.request ? { response: chunk } : chunk)}\n\n`);
}

/** `proxy` is on loopback, and gets whatever the CLI sends to a host of Google's. */
const entry = (proxy, env) => ({
  type: "acp",
  command: [join(ROOT, "node_modules/.bin/gemini"), "--acp"],
  model: MODEL,
  env: { HTTPS_PROXY: proxy, NO_PROXY: "127.0.0.1", ...env },
});

/** A scripted model for the real Gemini CLI with an API key; `./server` describes scripts. Every role is offered a shell. */
export async function geminiModel(script) {
  const server = await serveModel(script, { path: `/v1beta/models/${MODEL}:streamGenerateContent`, read, answer });
  const agent = () => entry(server.url, { GEMINI_API_KEY: "dummy-token", GOOGLE_GEMINI_BASE_URL: server.url });
  return { ...server, agent };
}

/**
 * The same for a browser login. The CLI renews and checks that at a fixed address, so a proxy plays that host, with a
 * certificate that it makes in `dir`. Set `google.state` to "revoked" or "unreachable".
 */
export async function geminiModelWithLogin(script, dir) {
  const account = { currentTier: { id: "standard-tier" }, cloudaicompanionProject: "scripted" };
  const fixed = { "/v1internal:loadCodeAssist": account };
  const server = await serveModel(script, { path: "/v1internal:streamGenerateContent", read, answer, fixed });

  const [cert, key] = [join(dir, "google.crt"), join(dir, "google.key")];
  const make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=oauth2.googleapis.com";
  execFileSync("openssl", [...make.split(" "), "-out", cert, "-keyout", key], { stdio: "ignore" });
  const google = { state: "up" };
  const tokens = createTlsServer({ cert: readFileSync(cert), key: readFileSync(key) }, (_, response) =>
    google.state === "revoked"
      ? sendJson(response, 400, { error: "invalid_grant" })
      : sendJson(response, 200, { access_token: "renewed-dummy-token", expires_in: 3600, scope: "" }),
  );
  const proxy = createServer().on("connect", (_, socket) => {
    if (google.state === "unreachable") return socket.destroy();
    socket.on("error", () => {}).write("HTTP/1.1 200 OK\r\n\r\n");
    tokens.emit("connection", socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");

  const env = { CODE_ASSIST_ENDPOINT: server.url, NODE_EXTRA_CA_CERTS: cert };
  const agent = () => ({ ...entry(`http://127.0.0.1:${proxy.address().port}`, env), allowRead: [cert] });
  return { ...server, google, agent, close: () => proxy.close() && server.close() };
}
