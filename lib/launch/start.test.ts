import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { get } from "node:http";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import { startServer } from "@/e2e/support/server";
import { openHome } from "@/lib/home/paths";
import { makeScratch } from "@/test/scratch";
import { runningUrl, signInLink } from "./running";
import { startChief } from "./start";

const PATIENT = { timeout: 60_000 };
let scratch: ReturnType<typeof makeScratch>;
let home: ReturnType<typeof openHome>;
let servers = [];

beforeEach(() => {
  scratch = makeScratch();
  home = openHome(scratch.env);
});

afterEach(async () => {
  await Promise.all(servers.map((server) => server.stop()));
  servers = [];
  scratch.remove();
});

async function start(env = {}, args = []) {
  servers.push(await startServer({ ...scratch.env, ...env }, args));
  return servers.at(-1);
}

/** The pid of one of a launcher's children. */
function childOf(server, entry) {
  return execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,args="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, parent, ...args]) => Number(parent) === server.pid && args.at(-1).endsWith(`${entry}.js`))
    .map(([pid]) => Number(pid))[0];
}

const statusOf = (server) =>
  fetch(server.url, { headers: { authorization: `Bearer ${server.token}` } }).then(
    (answer) => answer.status,
    () => "down",
  );

test("the link answers as soon as it is printed, and an open connection does not hold up the stop", async () => {
  expect(runningUrl(home)).toBeNull();
  const server = await start();
  expect(await statusOf(server)).toBe(200);
  expect(signInLink(home, runningUrl(home))).toBe(server.link);

  const { port, host } = new URL(server.url);
  const socket = connect(Number(port), "127.0.0.1").on("error", () => {});
  socket.write(
    `POST / HTTP/1.1\r\nHost: ${host}\r\nAuthorization: Bearer ${server.token}\r\nContent-Length: 9\r\n\r\n`,
  );
  await once(socket, "connect");
  const web = childOf(server, "web");
  process.kill(web, "SIGTERM");
  await expect.poll(() => childOf(server, "web"), PATIENT).not.toBe(web);

  expect(await server.stop()).toBe(0);
  expect(runningUrl(home)).toBeNull();
});

test.runIf(process.platform === "linux")("it listens on 127.0.0.1 only, whatever HOSTNAME and PORT say", async () => {
  const server = await start({ HOSTNAME: "0.0.0.0", PORT: "1" });
  const port = Number(new URL(server.url).port).toString(16).toUpperCase().padStart(4, "0");
  expect(readFileSync("/proc/net/tcp", "utf8")).toContain(`0100007F:${port} 00000000:0000 0A`);
});

test("the dispatcher gets the home and none of the web server's settings", async () => {
  scratch.write(scratch.dir, {
    "spy.cjs": `if (process.argv[1].endsWith("dispatcher.js")) console.error("ENV", Object.keys(process.env).join(" "), "END");`,
  });
  const server = await start({ NODE_OPTIONS: `--require "${join(scratch.dir, "spy.cjs")}"` });
  await expect.poll(server.output, PATIENT).toContain("END");
  const names = server
    .output()
    .match(/ENV (.*) END/)[1]
    .split(" ");
  expect(names).toContain("CHIEF_HOME");
  expect(names.filter((name) => /PORT|HOSTNAME|NODE_ENV|NEXT/.test(name))).toEqual([]);
});

test("a child that dies is started again, the dashboard on the same port", async () => {
  const server = await start();
  await expect.poll(() => childOf(server, "dispatcher"), PATIENT).toBeDefined();
  const first = childOf(server, "dispatcher");
  process.kill(first, "SIGKILL");
  process.kill(childOf(server, "web"), "SIGKILL");

  await expect.poll(server.output, PATIENT).toContain("The dashboard stopped (SIGKILL)");
  await expect.poll(() => statusOf(server), PATIENT).toBe(200);
  await expect.poll(() => childOf(server, "dispatcher") ?? first, PATIENT).not.toBe(first);
  expect(server.output()).toContain("The dispatcher stopped (SIGKILL)");
});

test("an idle dashboard gives up its process, and every later request is still answered", async () => {
  const server = await start({ CHIEF_TEST_WEB_IDLE_MS: "50" });
  const statusOnce = () =>
    new Promise((resolve, reject) => {
      const headers = { authorization: `Bearer ${server.token}` };
      get(`${server.url}/api/shell`, { agent: false, headers }, (answer) => resolve(answer.resume().statusCode)).on(
        "error",
        reject,
      );
    });
  expect(await statusOnce()).toBe(200);
  await expect.poll(() => childOf(server, "web"), PATIENT).toBeUndefined();
  expect(await Promise.all([statusOnce(), statusOnce(), statusOnce()])).toEqual([200, 200, 200]);
  await expect.poll(() => childOf(server, "web"), PATIENT).toBeUndefined();
  expect(server.output()).not.toContain("stopped");
  expect(await server.stop()).toBe(0);
});

test("killing the launcher ends both children and frees the home and the port", async () => {
  const server = await start();
  await server.stop("SIGKILL");
  expect(await statusOf(server)).toBe("down");
  expect(runningUrl(home)).toBeNull();
  expect((await start({}, ["--port", new URL(server.url).port])).link).toBe(server.link);
});

test("a taken port is named, and the next start works", async () => {
  const other = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void other.close());
  await once(other, "listening");
  const { port } = other.address();
  await expect(start({}, ["--port", String(port)])).rejects.toThrow(
    new RegExp(`exited with 1:[^]*Port ${port} is already in use`),
  );
  expect(await statusOf(await start())).toBe(200);
});

test("of two starts at once, one runs and the other says so with the same link", async () => {
  const [first, second] = await Promise.all([start(), start()]);
  expect(second.link).toBe(first.link);
  await expect.poll(() => (first.output() + second.output()).match(/already running/g)?.length, PATIENT).toBe(1);
});

test("the browser is opened with the link, and a missing one is only a warning", async () => {
  const server = await start();
  scratch.write(scratch.dir, { browser: '#!/bin/sh\nprintf %s "$1" > "$0.part" && mv "$0.part" "$0.opened"\n' });
  const startWith = async (browser) => {
    const lines = [];
    const say = (line) => lines.push(line);
    const env = { ...scratch.env, BROWSER: join(scratch.dir, browser) };
    await startChief({ home, env, port: 0, open: true, say, warn: say, signal: new AbortController().signal });
    return lines;
  };

  expect((await startWith("browser")).at(-1)).toBe(server.link);
  const opened = join(scratch.dir, "browser.opened");
  await expect.poll(() => existsSync(opened) && readFileSync(opened, "utf8"), PATIENT).toBe(server.link);
  expect((await startWith("missing")).at(-1)).toContain("open the link yourself");
});
