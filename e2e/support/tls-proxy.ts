import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";

/** A name under `localhost`, which a browser resolves to loopback by itself. */
const NAME = "chief.localhost";

/** A reverse proxy on loopback that ends TLS and passes Host on, as `tailscale serve` does. Set `target` to Chief's address. */
export async function tlsProxy(dir) {
  const [cert, key] = [join(dir, "proxy.crt"), join(dir, "proxy.key")];
  const make = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=${NAME}`;
  execFileSync("openssl", [...make.split(" "), "-out", cert, "-keyout", key], { stdio: "ignore" });
  const tls = { cert: readFileSync(cert), key: readFileSync(key) };
  const server = createServer(tls, (incoming, response) => {
    if (proxy.asleep) return;
    const headers = { ...incoming.headers, "x-forwarded-proto": "https", "x-forwarded-host": incoming.headers.host };
    if (proxy.rewritesHost) headers.host = new URL(proxy.target).host;
    const sent = request(proxy.target + incoming.url, { method: incoming.method, headers }, (answer) => {
      response.writeHead(answer.statusCode, answer.rawHeaders);
      answer.on("data", (chunk) => proxy.asleep || response.write(chunk)).on("end", () => response.end());
    });
    incoming.pipe(sent.on("error", () => response.destroy()));
    response.on("close", () => sent.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const proxy = {
    url: `https://${NAME}:${server.address().port}`,
    tls,
    target: "",
    /** As nginx does by default. */
    rewritesHost: false,
    /** As a machine that sleeps: nothing is answered, and nothing is closed. */
    asleep: false,
    close: () => server.close().closeAllConnections(),
  };
  return proxy;
}
