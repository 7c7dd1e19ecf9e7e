import { once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { pipeline } from "node:stream";
import { AppCookies } from "./cookies";

interface ProxyOptions {
  /** A new connection to the app. */
  connect(): Promise<Socket>;
  /** The port that the app believes it has. */
  appPort: number;
  /** Hosts that the project has granted, which its pages may reach too. */
  hosts: string[];
}

/** The page runs in the owner's browser, outside the sandbox. This holds its requests to the same hosts. */
function pagePolicy(hosts: string[]): string {
  const granted = hosts.filter((host) => /^[\w*.:-]+$/.test(host)).flatMap((host) => [host, `ws://${host}`]);
  const sources = ["'self'", ...granted].join(" ");
  return `default-src ${sources} 'unsafe-inline' 'unsafe-eval' data: blob:; form-action ${sources}`;
}

/** Serves an app on a free loopback port, with its websockets. */
export async function serveApp({ connect, appPort, hosts }: ProxyOptions): Promise<{ url: string; close(): void }> {
  const sockets = new Set<Socket>();
  const server = createServer().on("connection", (socket) => {
    sockets.add(socket.on("error", () => {}).on("close", () => sockets.delete(socket)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  // Dev servers trust this name, and for a browser it is another site than the dashboard's 127.0.0.1.
  const url = `http://localhost:${port}`;
  // Any other name that resolves to this machine belongs to someone else's page.
  const isOwn = ({ headers: { host, origin } }: IncomingMessage) =>
    `http://${host}` === url && (origin === undefined || origin === url);
  const cookies = new AppCookies();
  const headersForApp = ({ headers: { cookie: all, ...others } }: IncomingMessage) => {
    const cookie = cookies.filter(all);
    return cookie ? { ...others, cookie } : others;
  };
  const ownAddress = new RegExp(`^http://(localhost|127\\.0\\.0\\.1|0\\.0\\.0\\.0|\\[::1?\\]):${appPort}(?=[/?#]|$)`);

  server.on("request", async (asked, response) => {
    const refuse = (status: number, text: string) =>
      response.headersSent
        ? response.destroy()
        : response.writeHead(status, { "content-type": "text/plain" }).end(text);
    if (!isOwn(asked)) return refuse(403, `This preview answers only its own pages, at ${url}.`);
    const silent = () => refuse(502, "The app gave no answer.");
    const app = await connect().catch(() => null);
    if (!app) return silent();
    response.on("close", () => app.destroy());
    const forwarded = request({
      method: asked.method,
      path: asked.url,
      headers: headersForApp(asked),
      createConnection: () => app,
    });
    forwarded.on("error", silent).on("response", (answer) => {
      const { location, connection: _, "keep-alive": __, ...headers } = answer.headers;
      cookies.note(headers["set-cookie"]);
      const policies = [headers["content-security-policy"] ?? [], pagePolicy(hosts)].flat();
      try {
        response.writeHead(answer.statusCode ?? 502, {
          ...headers,
          ...(location && { location: location.replace(ownAddress, url) }),
          "content-security-policy": policies.join(", "),
        });
        response.flushHeaders();
        pipeline(answer, response, () => {});
      } catch {
        // Node reads statuses and headers that it refuses to write.
        response.destroy();
      }
    });
    return asked.pipe(forwarded);
  });

  server.on("upgrade", async (asked, socket, head) => {
    const app = isOwn(asked) ? await connect().catch(() => null) : null;
    if (!app) return void socket.destroy();
    const lines = Object.entries(headersForApp(asked)).map(([name, value]) => `${name}: ${value}\r\n`);
    app.write(`${asked.method} ${asked.url} HTTP/1.1\r\n${lines.join("")}\r\n`, "latin1");
    app.write(head);
    pipeline(socket, app, socket, () => app.destroy());
  });

  return {
    url,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
