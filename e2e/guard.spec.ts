import { once } from "node:events";
import { createServer, request as httpRequest } from "node:http";
import { expect, test } from "@playwright/test";
import { makeScratch } from "../test/scratch";
import { startServer } from "./support/server";

let scratch: ReturnType<typeof makeScratch>;
let server: Awaited<ReturnType<typeof startServer>>;

test.beforeAll(async () => {
  scratch = makeScratch();
  server = await startServer(scratch.env);
});

test.afterAll(async () => {
  await server?.stop();
  scratch.remove();
});

/** Not `fetch`, which will not send another Host. */
async function statusOf(path, { method = "GET", headers = {}, body = Buffer.alloc(0) } = {}) {
  const sent = httpRequest(server.url + path, { method, headers, agent: false }).end(body);
  const [answer] = await once(sent, "response");
  sent.on("error", () => {}).destroy();
  return answer.statusCode;
}

const bearer = () => ({ authorization: `Bearer ${server.token}` });

test("pages, routes and assets all need the token", async () => {
  const page = await (await fetch(server.url, { headers: bearer() })).text();
  const asset = page.match(/\/_next\/static\/[^"]+\.js/)[0];
  for (const path of [
    "/",
    "/queue",
    "/queue/",
    "/?_rsc=1",
    "/api/cron/dispatch",
    "/no-such-page",
    "/_next/image",
    asset,
  ]) {
    const answer = await fetch(server.url + path);
    expect([path, answer.status]).toEqual([path, 401]);
    expect(await answer.text()).toMatch(/^You are not signed in[^<]*$/);
  }
  expect(await statusOf(asset, { headers: bearer() })).toBe(200);
});

test("a foreign Host or Origin gets 403", async () => {
  expect(await statusOf("/", { headers: { ...bearer(), host: "other.example" } })).toBe(403);
  const headers = { ...bearer(), origin: "http://127.0.0.1:1" };
  expect(await statusOf("/api/cron/dispatch", { method: "POST", headers })).toBe(403);
});

test("a body over the limit gets 413, whether or not it states its length", async () => {
  const body = Buffer.alloc(9 * 1024 * 1024);
  for (const framing of [{}, { "transfer-encoding": "chunked" }]) {
    const headers = { ...bearer(), connection: "keep-alive", ...framing };
    expect(await statusOf("/api/cron/dispatch", { method: "POST", headers, body })).toBe(413);
  }
});

test("the link signs a browser in; the page's own scripts run and injected ones do not", async ({ page }) => {
  const violations = [];
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && violations.push(message.text()));
  const answer = await page.goto(server.link);
  expect(page.url()).toBe(`${server.url}/`);
  expect(answer.status()).toBe(200);
  expect(answer.headers()).toMatchObject({ "x-frame-options": "DENY", "referrer-policy": "same-origin" });
  expect(answer.headers()["cache-control"]).toContain("no-store");
  await expect.poll(() => page.evaluate(() => "next" in window)).toBe(true);
  expect(await page.evaluate(() => document.cookie)).not.toContain(server.token);
  expect(violations).toEqual([]);

  await page.evaluate(() => document.body.insertAdjacentHTML("beforeend", '<img src="data:," onerror="ran = true">'));
  await expect.poll(() => violations.length).toBe(1);
  expect(await page.evaluate(() => "ran" in window)).toBe(false);
});

test("from another page, a link without the token opens and a form is refused", async ({ page }) => {
  const other = createServer((_, response) => {
    response.setHeader("content-type", "text/html");
    response.end(`<a href="${server.url}/">open</a><form method="post" action="${server.url}/"><button>send</button>`);
  }).listen(0, "127.0.0.1");
  await once(other, "listening");
  const follow = async (host, text) => {
    await page.goto(`http://${host}:${other.address().port}`);
    const [answer] = await Promise.all([page.waitForResponse(`${server.url}/`), page.getByText(text).click()]);
    await page.waitForURL(`${server.url}/`);
    return answer.status();
  };
  try {
    await page.goto(server.link);
    // To a browser, localhost is another site than 127.0.0.1, and another port is not.
    expect(await follow("localhost", "open")).toBe(200);
    expect(await follow("127.0.0.1", "send")).toBe(403);
  } finally {
    other.close();
  }
});
