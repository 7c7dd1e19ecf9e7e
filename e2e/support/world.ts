import { execFile, spawn } from "node:child_process";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { stringify } from "yaml";
import { makeScratch, ROOT } from "../../test/scratch";
import { runWarm } from "./warm-cli";

function merge(base, patch) {
  const isMap = (value) => value?.constructor === Object;
  if (!isMap(base) || !isMap(patch)) return patch;
  return { ...base, ...Object.fromEntries(Object.keys(patch).map((key) => [key, merge(base[key], patch[key])])) };
}

export async function until(condition, what = String(condition), limit = 120_000) {
  const deadline = Date.now() + limit;
  // Ever less often, as looking takes processor time from what is waited for.
  for (let pause = 10; Date.now() < deadline; pause = Math.min(pause + 5, 200)) {
    const value = await condition();
    if (value) return value;
    await sleep(pause);
  }
  throw new Error(`Never happened: ${what}`);
}

export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    // A zombie has ended; only its parent has not heard yet.
    return !existsSync(`/proc/${pid}`) || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/**
 * An owner with a scratch home, real repos and a scripted command agent, who drives the built `chief`.
 * With `ownProcesses` every command starts a process, as it does for a user.
 */
export function makeWorld(settings = {}, { ownProcesses = false } = {}) {
  const scratch = makeScratch();
  const { dir, env, write } = scratch;
  const home = env.CHIEF_HOME;
  const agentDir = join(dir, "agent");
  const children = new Set();
  let config = {};

  /** Merges into config.yaml. */
  const configure = (patch) => {
    config = merge(config, patch);
    // In one step, or a running Chief could read it empty.
    write(home, { "config.next": stringify(config) });
    renameSync(join(home, "config.next"), join(home, "config.yaml"));
  };

  /**
   * Scripts the agent: arrow functions by role, or by "role slug". They run in the agent's process, so they see only
   * their argument (see agent.cjs), which holds `vars`.
   */
  const script = (roles = {}, vars = {}) => {
    const entries = Object.entries(roles).map(([role, act]) => `${JSON.stringify(role)}: ${act}`);
    write(agentDir, { "scripts.cjs": `module.exports = {${entries.join(",\n")}};`, "vars.json": JSON.stringify(vars) });
  };

  /** Starts `chief` in a process of its own; the promise also has that process. */
  const start = (args, options = {}) => {
    const child = spawn(process.execPath, [join(ROOT, "bin/chief.js"), ...args], {
      cwd: options.cwd ?? dir,
      env: { ...env, ...options.env },
      stdio: ["ignore", "pipe", "pipe"],
    });
    children.add(child);
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    const ended = new Promise((resolve) => child.on("close", (code) => resolve({ code, ...output })));
    child.on("exit", () => children.delete(child));
    return Object.assign(ended, { child });
  };

  /** Runs `chief`, and returns its exit code and output. */
  const run = (args, options = {}) =>
    ownProcesses
      ? start(args, options)
      : runWarm({ args, cwd: options.cwd ?? dir, env: { ...env, ...options.env } }, children);

  /** Runs `chief`, which must succeed, and returns its stdout. */
  const chief = async (...args) => {
    const { code, stdout, stderr } = await run(args.map(String));
    if (code !== 0) throw new Error(`chief ${args.join(" ")} exited with ${code}: ${stderr}`);
    return stdout;
  };
  const json = async (...args) => JSON.parse(await chief(...args, "--json"));

  /** Imports orders, given as slug to fields with an optional `body`. They are autonomous unless they say otherwise. */
  const orders = async (project, given) => {
    const blocks = Object.entries(given).map(([slug, { body = `Do ${slug}.`, ...fields }]) => {
      const lines = Object.entries({ art: "autonomous", ...fields }).map(([name, value]) => `${name}: ${value}`);
      return `## ORDER ${slug}\n${lines.join("\n")}\n\n${body}\n`;
    });
    const file = join(dir, `orders-${project}.md`);
    writeFileSync(file, blocks.join("\n"));
    await chief("import", file, "--project", project);
    return Object.keys(given).map((slug) => `${project}/${slug}`);
  };

  write(agentDir, { "calls.jsonl": "" });
  script();
  configure({
    roots: ["~/code"],
    dispatch: { settle: "0s" },
    builder: "scripted",
    reviewer: "scripted",
    agents: {
      scripted: {
        type: "command",
        command: [process.execPath, join(ROOT, "e2e/support/agent.cjs"), agentDir],
        sandbox: false,
      },
    },
    notify: { channels: [] },
  });
  configure(settings);

  return {
    ...scratch,
    home,
    work: join(scratch.user, "chief-work"),
    configure,
    script,
    start,
    run,
    chief,
    json,
    orders,
    /** A repo whose check passes unless it holds a file named `broken`. */
    project(name, projectSettings = {}, files = undefined, branch = undefined) {
      const path = scratch.repo(name, files, branch);
      configure({ projects: { [name]: { check: "test ! -e broken", sandbox: false, ...projectSettings } } });
      return path;
    },
    approved: async (project, given) => chief("approve", ...(await orders(project, given))),
    /** Runs `chief` with a terminal as its stdin and stdout. */
    inTerminal: (...args) =>
      promisify(execFile)(
        "python3",
        [
          "-c",
          "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:], stdin_read=lambda fd: b'')))",
          process.execPath,
          join(ROOT, "bin/chief.js"),
          ...args,
        ],
        { env },
      ),
    drain: () => chief("dispatch", "--drain"),
    show: (id) => json("show", id),
    needs: () => json("needs"),
    states: async () => Object.fromEntries((await json("list", "--all")).map((order) => [order.id, order.state])),
    /** The agent's calls so far, of one role or all. */
    calls: (role) =>
      readFileSync(join(agentDir, "calls.jsonl"), "utf8")
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line))
        .filter((call) => !role || call.role === role),
    /** Waits until the agent is at `pauseAt(name)`, and returns its process id. */
    reached: (name) => {
      const file = join(agentDir, `${name}.reached`);
      return until(() => existsSync(file) && Number(readFileSync(file, "utf8")), `the agent reaches ${name}`);
    },
    letGo: (name) => write(agentDir, { [`${name}.go`]: "" }),
    remove() {
      for (const child of children) child.kill("SIGKILL");
      scratch.remove();
    },
  };
}
