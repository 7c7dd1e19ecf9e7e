/**
 * Services get a umask that nobody else has. Their files can so be told from a builder's in the same worktree, whenever
 * they were made, and also after a crash.
 */
const UMASK = "072";

export const hasServiceMode = (mode: number) => [0o004, 0o005].includes(mode & 0o077);

/**
 * Stands between a sandbox and its job. It starts services and then the job when Chief says so, in JSON lines on a
 * socket. Once that socket closes it ends the services, so they also end when Chief is killed.
 */
export const SERVICE_SCRIPT = `
import { spawn } from "node:child_process";
import { connect } from "node:net";
import { constants } from "node:os";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
const [socket, program, ...args] = process.argv.slice(2);
process.title = "chief-services";
const chief = connect(socket).on("error", () => {});
const send = (message) => chief.write(JSON.stringify(message) + "\\n");
const signal = (pids, name) => pids.filter((pid) => { try { return process.kill(pid, name); } catch {} });
const [groups, listeners] = [[], []];
let job, ending;

const dial = (port, host) => new Promise((resolve) => {
  const server = connect({ port, host, allowHalfOpen: true }, () => resolve(server)).on("error", () => resolve());
});
const reach = async (port) => (await dial(port, "127.0.0.1")) ?? dial(port, "::1");
// On Linux a service could not open Node's pipe, which is a socket, as /dev/stdout.
const merge = process.platform === "linux" ? "exec > >(trap '' INT TERM; exec cat) 2>&1" : "exec 2>&1";

const orders = {
  start({ port, run, env }) {
    const options = { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "ignore"], detached: true };
    const child = spawn("bash", ["--norc", "-c", "umask ${UMASK}; " + merge + '; exec /bin/sh -c "$0"', run], options);
    child.stdout.setEncoding("utf8").on("data", (text) => {
      if (send({ kind: "output", port, text })) return;
      child.stdout.pause();
      chief.once("drain", () => child.stdout.resume());
    });
    child.on("error", ({ message }) => (send({ kind: "output", port, text: message }), send({ kind: "exit", port, code: 127 })));
    // Its last words come first, and so does a signal that is meant for the whole job.
    child.on("exit", (code, name) => setTimeout(send, 100, { kind: "exit", port, code: code ?? 128 + constants.signals[name] }));
    if (child.pid) groups.push(-child.pid), send({ kind: "spawned", port, pid: child.pid });
  },
  async probe({ port }) {
    const server = await reach(port);
    server?.destroy();
    send({ kind: "probed", open: Boolean(server) });
  },
  adopt: ({ pids }) => listeners.push(...pids),
  async tunnel({ port }) {
    const client = connect({ path: socket, allowHalfOpen: true }).on("error", () => {});
    const server = await reach(port);
    server ? pipeline(client, server, client, () => {}) : client.destroy();
  },
  go({ env }) {
    const end = (code, name) => ((ending = { code, name }), send({ kind: "ended" }));
    job = spawn(program, args, { stdio: "inherit", env: { ...process.env, ...env } })
      .on("error", ({ message }) => (console.error(message), end(127)))
      .on("exit", end);
  },
};
createInterface({ input: chief }).on("error", () => {}).on("line", (line) => { const order = JSON.parse(line); orders[order.do](order); });
for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => (send({ kind: "stopping" }), job || chief.end()));

chief.on("close", async () => {
  job?.kill();
  // Postgres waits for its clients on SIGTERM, and leaves shared memory behind on SIGKILL.
  let left = [...signal(listeners, "SIGINT"), ...signal(groups, "SIGTERM")];
  for (let waited = 0; left.length > 0 && waited < 5000; waited += 20) await sleep(20), (left = signal(left, 0));
  signal(left, "SIGKILL");
  if (ending?.name) process.removeAllListeners(ending.name).kill(process.pid, ending.name);
  process.exit(ending?.name ? 128 + constants.signals[ending.name] : (ending?.code ?? 1));
});
`;
