import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * Serves the world's bare repos on loopback with git's own HTTP backend. `server.fault` gets each request's path, and
 * may return an HTTP status to answer with, or "drop".
 */
export async function gitServer(w) {
  const listener = createServer(async (request, response) => {
    const fault = server.fault(request.url);
    if (fault === "drop") return response.destroy();
    if (fault) return response.writeHead(fault).end();
    const [path, query = ""] = request.url.split("?");
    const env = {
      ...w.env,
      ...{ GIT_PROJECT_ROOT: w.dir, GIT_HTTP_EXPORT_ALL: "1", REMOTE_USER: "owner" },
      ...{ PATH_INFO: path, QUERY_STRING: query, REQUEST_METHOD: request.method },
      CONTENT_TYPE: request.headers["content-type"],
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
    };
    const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
    request.pipe(backend.stdin.on("error", () => {}));
    const output = await buffer(backend.stdout);
    const end = output.indexOf("\r\n\r\n");
    const lines = output.subarray(0, end).toString().split("\r\n");
    const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
    response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => listener.close().closeAllConnections());
  const server = { url: `http://127.0.0.1:${listener.address().port}`, fault: () => null };
  return server;
}
