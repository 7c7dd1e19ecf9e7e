import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { alarmsOf } from "@/lib/dispatch/health";
import { readToken } from "@/lib/home/token";
import { clocked, world } from "../support/night";
import { recipe } from "../support/recipes";
import { freePort, installed, serve } from "./process";

async function setUp(access = "read-write") {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}/chief`;
  const w = world({ notify: { quiet: "never", channels: [{ type: "ntfy", url }] } });
  w.project("shop");
  const config = join(w.dir, "ntfy.yml");
  w.write(w.dir, {
    "ntfy.yml": `listen-http: 127.0.0.1:${port}\nauth-file: ${w.dir}/auth.db\nauth-default-access: ${access}\n`,
  });
  const start = async () => {
    const stop = await serve("ntfy", ["serve", "--config", config], port);
    onTestFinished(stop);
    return stop;
  };
  const ntfy = (command, ...args) =>
    String(
      execFileSync(installed("ntfy"), [command, "--config", config, ...args], { env: { NTFY_PASSWORD: "password" } }),
    );
  const messages = async (headers = {}) => {
    const lines = await (await fetch(`${url}/json?poll=1`, { headers })).text();
    return lines.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
  };
  const { chief } = clocked(w, Date.now());
  const alarms = () => alarmsOf(chief).flatMap(({ kind, text }) => (kind === "undelivered" ? text : []));
  return { w, chief, url, start, ntfy, messages, alarms };
}

const decision = (fields) => ({ art: "decision", options: "One year | Three years", recommend: "One year", ...fields });

test("a burst arrives as one message that makes sense alone, and holds no token", async () => {
  const { w, chief, url, start, messages } = await setUp();
  await start();
  w.configure(recipe("The phone", { "https://ntfy.sh/a-topic-no-one-can-guess": url }));
  await w.orders("shop", { other: decision(), domain: decision({ title: "Renew café.example 🎉?", prio: "high" }) });
  await w.drain();
  await w.drain();
  const [sent, ...others] = await messages();
  expect([sent.title, others]).toEqual(["shop: Renew café.example 🎉? (and 1 more)", []]);
  const links = (await w.needs()).map(({ id }) => `https://mac.example.ts.net/#question-${id}`);
  expect(sent.message).toMatch(
    new RegExp(`Recommended: One year.*2: Three years.*${links[0]}.*shop: Other.*${links[1]}$`, "s"),
  );
  expect(sent).toMatchObject({ click: links[0], actions: links.map((url) => ({ action: "view", url })) });
  expect(JSON.stringify(sent)).not.toContain(readToken(chief.home));
});

test("a failure arrives with its cause", async () => {
  const { w, start, messages } = await setUp();
  await start();
  w.configure({ dispatch: { rounds: 1 } });
  w.script({
    reviewer: () => ({ verdict: "object", findings: [{ severity: "high", text: "Tax is rounded twice." }] }),
  });
  await w.approved("shop", { tax: {} });
  await w.drain();
  expect(await messages()).toMatchObject([{ message: expect.stringContaining("Tax is rounded twice.") }]);
});

test("a protected topic refuses Chief until it has the access token", async () => {
  const { w, url, start, ntfy, messages, alarms } = await setUp("deny-all");
  await start();
  ntfy("user", "add", "--role=admin", "owner");
  const [token] = ntfy("token", "add", "owner").match(/tk_\w+/);
  await w.orders("shop", { domain: decision() });
  await w.drain();
  expect(alarms()).toEqual([expect.stringContaining("HTTP 403. Check the token")]);

  w.configure({ notify: { channels: [{ type: "ntfy", url, tokenEnv: "NTFY" }] } });
  await w.run(["dispatch"], { env: { NTFY: token } });
  expect(await messages({ authorization: `Bearer ${token}` })).toMatchObject([{ title: "shop: Domain" }]);
  expect(alarms()).toEqual([]);
});

test.each(["🎉", '"'])("a question of far too many %s arrives as text, with its recommendation", async (sign) => {
  const { w, start, messages } = await setUp();
  await start();
  const long = (n) => `x${sign.repeat(n)}`;
  const options = Array(9).fill(long(200)).join(" | ");
  const huge = decision({ title: long(240), body: long(20_000), options, recommend: `Keep ${long(3000)}` });
  await w.orders("shop", Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`long-${n}`, huge])));
  await w.drain();
  const [{ message, attachment }] = await messages();
  expect(message).toMatch(/Recommended: Keep x.*#question-1\n.*#question-12$/s);
  expect([attachment, message.includes("\uFFFD")]).toEqual([undefined, false]);
});

test("a message outlasts an outage, is an alarm meanwhile, and arrives once", async () => {
  const { w, start, messages, alarms } = await setUp();
  await (await start())();
  await w.orders("shop", { domain: decision() });
  await w.drain();
  expect(alarms()).toEqual([expect.stringContaining("could not be reached (ECONNREFUSED)")]);
  await start();
  await w.drain();
  await w.drain();
  expect([(await messages()).length, alarms()]).toEqual([1, []]);
});
