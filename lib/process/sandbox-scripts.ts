/*
 * The two small programs around a confined job. They are text, run with `node -e`, so that they survive bundling.
 * Each reads its orders as JSON from a descriptor of its own and reports there in JSON lines. The job inherits neither.
 * Their own arguments are added to the job's.
 * Both sit out SIGINT and SIGTERM: the job gets those itself, and would lose its time to wind up if they died first.
 */

const prelude = (fd: number) => `
import { spawn } from "node:child_process";
import { readFileSync, writeSync } from "node:fs";
const spec = JSON.parse(readFileSync(${fd}, "utf8"));
const report = (event) => { try { writeSync(${fd}, JSON.stringify(event) + "\\n"); } catch {} };
const sitOutSignals = () => ["SIGINT", "SIGTERM"].forEach((name) => process.removeAllListeners(name).on(name, () => {}));
`;

/** Builds the sandbox. It is a process per job because sandbox-runtime keeps one policy, folder and proxy per process. */
export const OUTSIDE = `${prelude(3)}
try {
  const { SandboxManager } = await import(spec.runtime);
  await SandboxManager.initialize(spec.policy, async ({ host, port }) => {
    report({ kind: "denied", host, port });
    console.error("sandbox: deny network-outbound " + host + ":" + port);
    return false;
  });
  const quote = (word) => "'" + word.replaceAll("'", "'\\\\''") + "'";
  const inside = [...spec.inside, process.cwd(), ...process.argv.slice(1)];
  process.chdir(spec.root);
  const wrapped = await SandboxManager.wrapWithSandbox("exec " + inside.map(quote).join(" "), "sh");
  sitOutSignals();
  const child = spawn("/bin/sh", ["-c", "trap '' INT TERM; " + wrapped], { stdio: [0, 1, 2, "ignore", 4] });
  const code = await new Promise((resolve, reject) => child.on("exit", resolve).on("error", reject));
  SandboxManager.cleanupAfterCommand();
  await SandboxManager.reset();
  process.exit(code ?? 1);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
`;

/**
 * Starts the job inside the sandbox. Its reports tell a sandbox that failed from a job that did, and a signal from an
 * exit code, which bubblewrap and the shells around it blur. On Linux the sandbox has a loopback of its own, so each
 * granted port of the machine's loopback is tunnelled through the proxy.
 */
export const INSIDE = `${prelude(4)}
import { request } from "node:http";
import { createServer } from "node:net";
import { pipeline } from "node:stream";
for (const { host, port } of spec.tunnels) {
  const proxy = new URL(process.env.HTTP_PROXY);
  const login = btoa(decodeURIComponent(proxy.username + ":" + proxy.password));
  const connect = { host: "127.0.0.1", port: proxy.port, method: "CONNECT", path: host + ":" + port };
  const tunnel = (client) => request({ ...connect, headers: { "proxy-authorization": "Basic " + login } })
    .on("connect", (_, server, head) => (client.write(head), pipeline(client, server, client, () => {})))
    .on("error", () => client.destroy())
    .end();
  const server = createServer((client) => tunnel(client.on("error", () => {})));
  await new Promise((resolve) => server.on("error", resolve).listen(port, "127.0.0.1", resolve));
}
sitOutSignals();
const end = (event) => (report(event), process.exit(event.code ?? 1));
const [cwd, ...more] = process.argv.slice(1);
const [program, ...args] = [...spec.argv, ...more];
spawn(program, args, { cwd, stdio: "inherit", env: { ...spec.env, ...process.env, ...spec.forced } })
  .on("spawn", () => report({ kind: "started" }))
  .on("error", (error) => end({ kind: "failed", message: error.message }))
  .on("exit", (code, signal) => end(signal ? { kind: "signal", signal } : { kind: "exit", code }));
`;
