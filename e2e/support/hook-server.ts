import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** A webhook on loopback. It answers with `hook.status`, or never while that is null. */
export async function webhook() {
  const server = createServer(async (request, response) => {
    hook.requests.push({ headers: request.headers, body: await json(request) });
    if (hook.status !== null) response.writeHead(hook.status, { location: "/elsewhere" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/hook`;
  const hook = {
    url,
    channel: { type: "webhook", url },
    status: 200,
    requests: [],
    bodies: () => hook.requests.map(({ body }) => body),
    close: () => server.close().closeAllConnections(),
  };
  return hook;
}
