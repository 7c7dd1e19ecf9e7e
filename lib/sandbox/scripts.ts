/*
 * The two small programs around a confined job. They are text, so that they survive bundling.
 * Each reads its orders as JSON from a descriptor of its own and reports there in JSON lines. The job inherits neither.
 * Both sit out SIGINT and SIGTERM: the job gets those itself, and would lose its time to wind up if they died first.
 */

const prelude = (fd: number) => `
import { spawn } from "node:child_process";
import fs from "node:fs";
const spec = JSON.parse(fs.readFileSync(${fd}, "utf8"));
const report = (event) => { try { fs.writeSync(${fd}, JSON.stringify(event) + "\\n"); } catch {} };
const sitOutSignals = () => ["SIGINT", "SIGTERM"].forEach((name) => process.removeAllListeners(name).on(name, () => {}));
`;

/** Builds the sandbox. It is a process of its own because sandbox-runtime keeps one policy and proxy per process. */
export const OUTER_SCRIPT = `${prelude(3)}
try {
  // The runtime forbids names such as .vscode below its working directory, and plants placeholders for them there.
  process.chdir(process.env.TMPDIR);
  const { SandboxManager } = await import(spec.runtime);
  const deny = async ({ host, port }) => {
    report({ kind: "denied", host, port });
    console.error("sandbox: deny network-outbound " + host + ":" + port);
    return false;
  };
  // The runtime gives its helpers less than a second to start, which a busy machine can miss.
  const initialize = (tries) => SandboxManager.initialize(spec.policy, deny).catch(async (error) => {
    if (tries === 1) throw error;
    await SandboxManager.reset();
    await initialize(tries - 1);
  });
  await initialize(10);
  const quote = (words) => words.map((word) => "'" + word.replaceAll("'", "'\\\\''") + "'").join(" ");
  let code;
  // bubblewrap gives up if a path that it is to hide, such as another program's socket, goes away while it starts.
  for (let again = true; again; ) {
    const hidden = spec.policy.filesystem.denyRead.filter(fs.existsSync);
    let line = await SandboxManager.wrapWithSandbox("echo >&6; exec " + quote(spec.inside) + " 6>&-", "sh");
    if (spec.seatbelt) {
      // The runtime takes no rules of ours, so a shell adds them to the profile on its way to sandbox-exec.
      const add = 'program=$0 profile=$3$1; shift 3; exec "$program" -p "$profile" "$@"';
      const [before, ...after] = line.split(" /usr/bin/sandbox-exec ");
      if (after.length === 0) throw new Error("sandbox-runtime did not call sandbox-exec.");
      const adding = quote(["/bin/sh", "-c", add, spec.seatbelt.program, spec.seatbelt.rules]);
      line = [before, adding, after.join(" /usr/bin/sandbox-exec ")].join(" ");
    } else {
      // Node's pipes are sockets, which Linux does not let a job open as /dev/stdout or /dev/stderr.
      line = "{ " + line + " 2>&1 >&5 5>&- | cat >&2; } 5>&1 | cat";
    }
    // As an argument, the line would be too long for a policy with many paths.
    fs.writeFileSync("start.sh", "trap '' INT TERM; " + line, { mode: 0o600 });
    sitOutSignals();
    const child = spawn("/bin/sh", ["start.sh"], { stdio: [0, 1, 2, "ignore", 4, "ignore", "pipe"] });
    let entered = false;
    child.stdio[6].on("data", () => (entered = true));
    code = await new Promise((resolve, reject) => child.on("close", resolve).on("error", reject));
    again = !entered && !hidden.every(fs.existsSync);
  }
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
export const INNER_SCRIPT = `${prelude(4)}
import { request } from "node:http";
import { createServer } from "node:net";
import { dirname } from "node:path";
import { pipeline } from "node:stream";
// Agents like to run pkill node.
process.title = "chief-sandbox";
const make = (path, how) => { try { fs.mkdirSync(dirname(path), { recursive: true }); how(); } catch {} };
for (const { at, target } of spec.links) make(at, () => fs.symlinkSync(target, at));
for (const [path, text] of Object.entries(spec.files)) make(path, () => fs.writeFileSync(path, text, { flag: "wx" }));
for (const { host, port } of spec.tunnels) {
  const proxy = new URL(process.env.HTTP_PROXY);
  const login = btoa(decodeURIComponent(proxy.username + ":" + proxy.password));
  const connect = { host: "127.0.0.1", port: proxy.port, method: "CONNECT", path: host + ":" + port };
  // The proxy's own end starts together with this program, and may not listen yet.
  const tunnel = (client, tries) => request({ ...connect, headers: { "proxy-authorization": "Basic " + login } })
    .on("connect", ({ statusCode }, server, head) =>
      statusCode === 200 ? (client.write(head), pipeline(client, server, client, () => {})) : (server.destroy(), client.resetAndDestroy()))
    .on("error", ({ code }) => (code === "ECONNREFUSED" && tries > 0 ? setTimeout(tunnel, 50, client, tries - 1) : client.destroy()))
    .end();
  for (const address of ["127.0.0.1", "::1"]) {
    const server = createServer((client) => tunnel(client.on("error", () => {}), 40));
    await new Promise((resolve) => server.on("error", resolve).listen(port, address, resolve));
  }
}
sitOutSignals();
const end = (event) => (report(event), process.exit(event.code ?? 1));
const [program, ...args] = spec.argv;
spawn(program, args, { cwd: spec.cwd, stdio: "inherit", env: { ...spec.env, ...process.env, PWD: spec.cwd, ...spec.forced } })
  .on("spawn", () => report({ kind: "started" }))
  .on("error", (error) => end({ kind: "failed", message: error.message }))
  .on("exit", (code, signal) => end(signal ? { kind: "signal", signal } : { kind: "exit", code }));
`;
