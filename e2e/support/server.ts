import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

const BIN = join(import.meta.dirname, "../../bin/chief.js");

/**
 * Runs the built `chief start` on a free port, and returns once it has printed its link. `args` are added at the end,
 * so `["--port", "5000"]` wins. `stop()` may be called twice.
 */
export async function startServer(env, args: string[] = []) {
  const child = spawn(process.execPath, [BIN, "start", "--port", "0", "--no-open", ...args], {
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  // Both children share the launcher's stderr, so "close" means that all three are gone.
  const closed = once(child, "close");
  let output = "";
  const link = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        output += text;
        const found = output.match(/(http:\/\/127\.0\.0\.1:\d+\/\?token=\S+)\s/);
        if (found) resolve(found[1]);
      });
    }
    closed.then(([code]) => reject(new Error(`chief start exited with ${code}:\n${output}`)), reject);
  });
  const { origin, searchParams } = new URL(link);
  return {
    url: origin,
    link,
    token: searchParams.get("token") as string,
    pid: child.pid as number,
    /** All that the three processes have printed. */
    output: () => output,
    /** Resolves to the launcher's exit code. */
    async stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return (await closed)[0];
    },
  };
}
