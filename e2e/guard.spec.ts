import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request as httpRequest } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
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

test("pages and routes need the token, and only Chief's own files do not", async () => {
  const page = await (await fetch(server.url, { headers: bearer() })).text();
  const asset = page.match(/\/_next\/static\/[^"]+\.js/)[0];
  for (const path of ["/", "/queue", "/queue/", "/?_rsc=1", "/api/cron/dispatch", "/no-such-page", "/_next/image"]) {
    const answer = await fetch(server.url + path);
    expect([path, answer.status]).toEqual([path, 401]);
    expect(await answer.text()).toMatch(/^You are not signed in[^<]*$/);
  }
  expect(await statusOf(asset)).toBe(200);
  // The page for a wrong address has the sidebar's counts, so a missing file must not lead to it.
  for (const headers of [{}, { rsc: "1" }, { accept: "text/html" }]) {
    for (const path of ["/_next/static/none.js", "/_next/static/chunks"])
      expect(await (await fetch(server.url + path, { headers })).text()).toBe("Not Found");
  }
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
    await follow("localhost", "open");
    await expect(page.getByRole("navigation", { name: "Pages" })).toBeVisible();
    expect(await follow("127.0.0.1", "send")).toBe(403);
  } finally {
    other.close();
  }
});

/** Visits another server on loopback from the page, and returns the headers that it got. */
async function sentToAnotherPort(page) {
  const other = createServer((incoming, response) => response.end(JSON.stringify(incoming.headers)));
  await once(other.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${other.address().port}/`;
  const [answer] = await Promise.all([page.waitForResponse(url), page.evaluate((to) => location.assign(to), url)]);
  await page.waitForURL(url);
  const headers = await answer.json();
  other.close().closeAllConnections();
  return headers;
}

test("what a signed-in browser sends to another port opens no page, no data and no action", async ({ page }) => {
  await page.goto(server.link);
  const { host: _, ...headers } = await sentToAnotherPort(page);
  expect(JSON.stringify(headers)).not.toMatch(new RegExp(`cookie|authorization|${server.token}`));

  const [answer] = await once(httpRequest(`${server.url}/settings`, { headers, agent: false }).end(), "response");
  expect(await text(answer)).not.toMatch(/Dispatcher|config\.yaml|_next/);
  expect(await statusOf("/api/shell", { headers })).toBe(401);
  const forged = { ...headers, origin: server.url, "sec-fetch-site": "same-origin" };
  expect(await statusOf("/api/cron/dispatch", { method: "POST", headers: forged })).toBe(401);
});

test("a bookmark and a stale link open in a browser that is signed in, and in no other", async ({ page }) => {
  await page.goto(`${server.url}/queue?token=stale`);
  await expect(page.getByText("You are not signed in.")).toBeVisible();
  await page.goto(server.link);
  for (const path of ["/queue?view=held#top", "/queue?token=stale&view=held#top"]) {
    await page.goto("about:blank");
    await page.goto(server.url + path);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("One queue");
    expect(page.url()).toBe(`${server.url}/queue?view=held#top`);
  }
  await page.locator("body[data-ready]").waitFor();
  await page.evaluate(() => Object.assign(window, { stayed: true }));
  await page.getByRole("link", { name: "Inbox" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Inbox");
  expect(await page.evaluate(() => "stayed" in window)).toBe(true);
});

test("the cookie of 0.1.0 holds nothing that works, and is deleted; the token's file still serves scripts", async ({
  page,
  context,
}) => {
  const old = makeScratch();
  const exposed = "ab".repeat(32);
  old.write(old.env.CHIEF_HOME, { "state/token": exposed });
  const name = `chief_${createHash("sha256").update(exposed).digest("hex").slice(0, 8)}`;
  let upgraded = await startServer(old.env);
  try {
    await context.addCookies([{ name, value: exposed, url: upgraded.url, httpOnly: true }]);
    const post = async (headers) =>
      (await fetch(`${upgraded.url}/api/cron/dispatch`, { method: "POST", headers })).status;
    const token = readFileSync(join(old.env.CHIEF_HOME, "state/token"), "utf8");
    expect(await post({ cookie: `${name}=${exposed}` })).toBe(401);
    expect(await post({ authorization: `Bearer ${exposed}` })).toBe(401);
    expect(await post({ authorization: `Bearer ${token}` })).toBe(202);
    expect(upgraded.output()).toContain("Chief has a new token");

    await page.goto(upgraded.url);
    await expect(page.getByText("You are not signed in.")).toBeVisible();
    expect(await context.cookies()).toEqual([]);

    await upgraded.stop();
    upgraded = await startServer(old.env);
    expect(upgraded.token).toBe(token);
  } finally {
    await upgraded.stop();
    old.remove();
  }
});
