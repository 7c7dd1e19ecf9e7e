import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { errorCode, messageOf } from "@/lib/errors";
import { webBuild } from "@/lib/home";
import type { WebReport } from "@/lib/launch";

// This stands in for Next's own server.js, which has no port 0 and whose shutdown waits for open event streams.

const HOST = "127.0.0.1";

// Every write is one synchronous transaction, so there is nothing to drain.
for (const event of ["SIGTERM", "SIGINT"]) process.on(event, () => process.exit());

async function serve(): Promise<number> {
  const dir = webBuild();
  const server = createServer().listen(Number(process.env.CHIEF_PORT), HOST);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;

  const { config } = JSON.parse(readFileSync(join(dir, ".next", "required-server-files.json"), "utf8"));
  Object.assign(process.env, {
    CHIEF_PORT: String(port),
    NODE_ENV: "production",
    NEXT_TELEMETRY_DISABLED: "1",
    __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(config),
  });
  const next: typeof import("next").default = createRequire(join(dir, "server.js"))("next");
  const app = next({ dir, hostname: HOST, port, dev: false });
  const prepared = app.prepare();
  server.on("request", async (request, response) => {
    await prepared;
    await app.getRequestHandler()(request, response);
  });
  await prepared;
  return port;
}

const report: WebReport = await serve().then(
  (port) => ({ kind: "listening", port }),
  (error) => ({ kind: "failed", code: errorCode(error), message: messageOf(error) }),
);
process.send?.(report, () => {
  if (report.kind === "failed") process.exit(1);
});
