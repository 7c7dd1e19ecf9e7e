import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { join } from "node:path";
import { messageOf } from "@/lib/errors";
import { webBuild } from "@/lib/home";
import { HOST, type WebReport } from "@/lib/launch";
import { MINUTE } from "@/lib/text";

// This stands in for Next's own server.js, which must listen itself and whose shutdown waits for open event streams.

const IDLE_AFTER = Number(process.env.CHIEF_TEST_WEB_IDLE_MS) || 4 * MINUTE;

// Every write is one synchronous transaction, so there is nothing to drain.
for (const event of ["SIGTERM", "SIGINT"]) process.on(event, () => process.exit());

const report = (what: WebReport, then = () => {}) => process.send?.(what, then);

async function serve(): Promise<void> {
  const dir = webBuild();
  const { config } = JSON.parse(readFileSync(join(dir, ".next", "required-server-files.json"), "utf8"));
  Object.assign(process.env, {
    NODE_ENV: "production",
    NEXT_TELEMETRY_DISABLED: "1",
    __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(config),
  });
  const next: typeof import("next").default = createRequire(join(dir, "server.js"))("next");
  const app = next({ dir, hostname: HOST, port: Number(process.env.CHIEF_PORT), dev: false });
  await app.prepare();
  const server = createServer(app.getRequestHandler());
  // The launcher listens. This starts the server's time limits on requests.
  server.emit("listening");

  let taken = 0;
  const stayAwake = setTimeout(() => {}, IDLE_AFTER);
  process.on("message", (_, socket) => {
    taken++;
    if (!socket) return;
    (socket as Socket).allowHalfOpen = true;
    server.emit(
      "connection",
      (socket as Socket).once("close", () => stayAwake.refresh()),
    );
  });
  // Only once the timer has run out and nothing else is left: no connection, no work that a request began, no demo.
  process.on("beforeExit", () => {
    stayAwake.refresh();
    report({ kind: "idle", taken });
  });
}

await serve().then(
  () => report({ kind: "ready" }),
  (error) => report({ kind: "failed", message: messageOf(error) }, () => process.exit(1)),
);
