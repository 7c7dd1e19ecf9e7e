/* The two ends of a confined shell. Each speaks JSON lines with Chief, which stands between them. */

/** Runs inside the sandbox, and starts each command that it is sent. What a command leaves running lives on. */
export const RELAY = `
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
process.title = "chief-shell";
const groups = new Map();
const kill = (id) => { try { process.kill(-groups.get(id), "SIGKILL"); } catch {} };
const leave = () => ([...groups.keys()].forEach(kill), process.exit());
const send = (message) => process.stdout.write(JSON.stringify(message) + "\\n");
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, leave);
process.stdout.on("error", leave);
// On Linux a command could not open Node's pipe, which is a socket, as /dev/stdout.
const merge = process.platform === "linux" ? "exec > >(exec cat) 2>&1; " : "exec 2>&1; ";

function start({ id, command, cwd, env }) {
  const options = { cwd: existsSync(cwd) ? cwd : undefined, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "ignore"], detached: true };
  const child = spawn("bash", ["--norc", "-c", merge + command], options);
  groups.set(id, child.pid);
  let open = true;
  const end = (code) => open && ((open = false), send({ id, code }));
  child.stdout.on("data", (bytes) => {
    if (!open || send({ id, out: bytes.toString("base64") })) return;
    child.stdout.pause();
    process.stdout.once("drain", () => child.stdout.resume());
  });
  child.on("error", (error) => (send({ id, out: btoa(encodeURI(error.message)) }), end(127)));
  child.on("close", (code) => end(code ?? 137));
  // A server that it started keeps the pipe open.
  child.on("exit", (code) => setTimeout(() => setImmediate(end, code ?? 137), 300));
}
createInterface({ input: process.stdin })
  .on("line", (line) => { const message = JSON.parse(line); message.kill ? kill(message.id) : start(message); })
  .on("close", leave);
send({ ready: true });
`;

/** Stands in for bash outside the sandbox. Its last argument is the command. With no sandbox to reach, nothing runs. */
export const CLIENT = `
import { connect } from "node:net";
import { createInterface } from "node:readline";
const socket = connect(process.argv[2]).on("error", (error) => console.error("The sandbox is gone: " + error.message));
socket.write(JSON.stringify({ command: process.argv.at(-1), cwd: process.cwd() }) + "\\n");
process.exitCode = 126;
createInterface({ input: socket }).on("error", () => {}).on("line", (line) => {
  const { out, code } = JSON.parse(line);
  if (out) process.stdout.write(Buffer.from(out, "base64"));
  else process.exitCode = code;
});
`;
