import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/*
 * What the scripted model servers share. A script gets each request of a CLI:
 *
 *   prompt   everything the user side has said, as one text
 *   system   the CLI's own instructions
 *   results  what the tools have answered so far, each { text, isError }
 *   tools    the names of the tools on offer
 *   body     the request as it was sent
 *
 * and returns one of the replies below, or a promise of one.
 */

/** The role's result, given in the way that the CLI expects. */
export const result = (value) => ({ result: value });
/** Plain words and no result. */
export const say = (text) => ({ text });
export const tool = (name, input) => ({ tool: { name, input } });
/** A shell command, run with the CLI's own tool for that. */
export const shell = (command) => ({ shell: command });
export const fault = (status, message = "Scripted fault") => ({ fault: { status, message } });
/** A subscription's window is used up until `resetsAt`, in epoch milliseconds. */
export const usageLimit = (resetsAt) => ({ usageLimit: resetsAt });
/** Starts a reply and never finishes it. */
export const stall = () => ({ stall: true });
/** Drops the connection without an answer. */
export const hangUp = () => ({ hangUp: true });
/** Starts a reply and then drops the connection. */
export const breakOff = () => ({ stall: true, breakOff: true });

/** A script that gives one reply per tool result so far, and repeats the last. */
export const steps =
  (...replies) =>
  (request) =>
    replies[Math.min(request.results.length, replies.length - 1)];

export const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).flatMap((part) => part.text ?? []).join("\n");

export function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

/** Starts a stream of server-sent events, and returns the function that sends one. */
export function startEvents(response, headers = {}) {
  response.writeHead(200, { "content-type": "text/event-stream", ...headers });
  return (type, fields) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
}

/**
 * Serves one vendor's `path` on loopback: `read` turns a body into a request, and `answer` sends the script's reply.
 * `fixed` has the replies of other paths.
 */
export async function serveModel(script, { path, read, answer, fixed = {} }) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const [asked] = incoming.url.split("?");
    if (fixed[asked]) return sendJson(response, 200, fixed[asked]);
    if (incoming.method !== "POST" || asked !== path) return sendJson(response, 404, {});
    try {
      const body = await json(incoming);
      const request = { ...read(body), body, headers: incoming.headers };
      requests.push(request);
      const reply = await script(request);
      if (reply.hangUp) return response.destroy();
      answer(response, reply, request);
      if (reply.breakOff) response.write("\n", () => response.destroy());
    } catch (error) {
      sendJson(response, 400, { error: { type: "invalid_request_error", message: `The script failed: ${error}` } });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { host, url: `http://${host}`, requests, close };
}
