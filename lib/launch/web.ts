import { once } from "node:events";
import type { Server, Socket } from "node:net";
import type { WorkerProcess } from "./supervise";

/** What the web process tells the launcher. `taken` counts the connections that it has been given. */
export type WebReport = { kind: "ready" } | { kind: "failed"; message: string } | { kind: "idle"; taken: number };

export interface WebOptions {
  server: Server;
  start(): WorkerProcess;
  signal: AbortSignal;
  /** Called for each web process once it has loaded, or has failed to. */
  onStarted(failure?: string): void;
}

/**
 * Hands the server's connections to a web process. One that is idle is ended, since it holds half of Chief's memory,
 * and the next connection starts another. The function returned does that until a process dies, and gives the cause.
 */
export function webRunner({ server, start, signal, onStarted }: WebOptions): () => Promise<string> {
  const waiting: Socket[] = [];
  let onWaiting: (() => void) | undefined;
  server.on("connection", (socket) => {
    // Unreferenced, so that one which is still waiting does not hold up Chief's stop.
    waiting.push(socket.on("error", () => {}).unref());
    onWaiting?.();
  });

  const runOne = async () => {
    const web = start();
    const unsent = new Set<Socket>();
    let given = 0;
    let wasIdle = false;
    const handOver = () => {
      for (const socket of waiting.splice(0)) {
        given++;
        unsent.add(socket);
        web.process.send("connection", socket, (error) => error || unsent.delete(socket));
      }
    };
    web.process.on("message", (report: WebReport) => {
      if (report.kind === "failed") onStarted(`The dashboard could not start. ${report.message}`);
      else if (report.kind === "ready") {
        onWaiting = handOver;
        handOver();
        onStarted();
      } else if (report.taken === given) {
        // With another count, a connection is on its way to it.
        wasIdle = true;
        onWaiting = undefined;
        web.process.kill();
      }
    });
    const cause = await web.ended;
    onWaiting = undefined;
    if (!wasIdle) for (const socket of [...unsent, ...waiting.splice(0)]) socket.destroy();
    return { cause, wasIdle };
  };

  return async () => {
    for (;;) {
      const { cause, wasIdle } = await runOne();
      if (wasIdle && waiting.length === 0) await once(server, "connection", { signal }).catch(() => {});
      if (!wasIdle || signal.aborted) return cause;
    }
  };
}
