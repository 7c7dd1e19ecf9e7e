import { once } from "node:events";
import { rmSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import { devices } from "@playwright/test";
import jsQR from "jsqr";
import { test as base, expect, rowOf, visit } from "./support/browser";
import { webhook } from "./support/hook-server";
import { inspect } from "./support/inspect";
import { tlsProxy } from "./support/tls-proxy";

const test = base.extend({
  tls: async ({ world, dashboard }, use) => {
    const proxy = await tlsProxy(world.dir);
    world.project("shop");
    world.configure({ publicUrl: proxy.url });
    proxy.target = (await dashboard.start()).url;
    await use(proxy);
    proxy.close();
  },
  /** Each has a storage of its own. */
  newPhone: async ({ browser }, use) => {
    const contexts = [];
    await use(async () => {
      contexts.push(await browser.newContext({ ...devices["iPhone 14"], ignoreHTTPSErrors: true }));
      return contexts.at(-1).newPage();
    });
    for (const context of contexts) await context.close();
  },
});

const pairButton = (phone) => phone.getByRole("button", { name: "Pair this device" });
const pagesOn = (phone) => phone.getByRole("navigation", { name: "Pages" });
const decision = (title) => ({ art: "decision", title, options: "CSV | XML", recommend: "CSV" });

async function pair(phone, link) {
  await phone.goto(link);
  await pairButton(phone).tap();
  await phone.locator("body[data-ready]").waitFor();
}

async function scan(image) {
  const size = 400;
  const pixels = await image.evaluate(async (img, size) => {
    await img.decode();
    const canvas = new OffscreenCanvas(size, size).getContext("2d");
    canvas.drawImage(img, 0, 0, size, size);
    return [...canvas.getImageData(0, 0, size, size).data];
  }, size);
  return jsQR(Uint8ClampedArray.from(pixels), size, size).data;
}

/** Not `fetch`, which will not send another Host. */
async function ask(url, headers, method = "GET") {
  const [answer] = await once(request(url, { method, headers, agent: false }).end(), "response");
  return answer.resume();
}

const keyOn = (phone) =>
  phone.evaluate(() => Object.entries(localStorage).find(([name]) => name.startsWith("chief-key"))[1]);

test("behind TLS a phone pairs, answers from the message's link, and is locked out once revoked", async ({
  page,
  world,
  dashboard,
  tls: proxy,
  newPhone,
}) => {
  await dashboard.open("/settings");
  await page.getByRole("link", { name: "Devices" }).click();
  await page.getByRole("button", { name: "Show a pairing code" }).click();
  await page.getByRole("img", { name: /QR code/ }).waitFor();
  await inspect(page, "pairing-code");
  const [phone, other] = [await newPhone(), await newPhone()];
  await pair(phone, await scan(page.getByRole("img", { name: /QR code/ })));
  expect(phone.url()).toBe(`${proxy.url}/`);
  await expect(page.getByText("That code is used or has expired.")).toBeVisible();
  await pair(other, (await world.json("pair")).link);

  const hook = await webhook();
  await world.orders("shop", { a: decision("Which format?"), b: decision("Which export?") });
  world.configure({ notify: { quiet: "never", channels: [hook.channel] } });
  await expect.poll(() => hook.bodies().length).toBe(1);
  hook.close();
  await phone.goto("about:blank");
  await visit(phone, hook.bodies()[0].others[0].url);
  const card = phone.getByRole("group", { name: /^Question/ });
  await expect(card).toContainText("Which export?");
  await card.getByRole("button", { name: "XML" }).tap();
  await expect.poll(world.states).toMatchObject({ "shop/b": "done" });
  expect((await world.show("shop/b")).next).toBe("Decided: XML");

  const headers = { host: new URL(proxy.url).host, authorization: `Bearer ${await keyOn(phone)}` };
  const stream = await ask(`${proxy.target}/api/live`, headers);
  expect(stream.statusCode).toBe(200);
  const streamEnded = once(stream, "end");
  const listed = page.getByRole("list", { name: "Paired devices" }).getByRole("listitem");
  await expect(listed).toContainText(["iPhone, Safari", "iPhone, Safari"]);
  await listed.first().getByRole("button", { name: "Revoke…" }).dblclick();
  expect(await world.json("pair", "--list")).toHaveLength(2);
  await inspect(page, "devices");
  await page.getByRole("button", { name: "Revoke it" }).click();

  await expect(phone.getByText("This device is not signed in.")).toBeVisible();
  await expect(phone.getByText("Which format?")).toHaveCount(0);
  await streamEnded;
  expect((await ask(`${proxy.target}/api/today`, headers)).statusCode).toBe(401);
  await visit(other, `${proxy.url}/queue`);
  await expect(other.getByText("Which format?").first()).toBeVisible();
});

test("revoking a phone ends the answer of its that still waits", async ({ world, dashboard, page, tls, newPhone }) => {
  world.configure({ undoWithin: "1h" });
  await world.orders("shop", { a: decision("Which format?") });
  const phone = await newPhone();
  await pair(phone, (await world.json("pair")).link);
  expect(phone.url()).toBe(`${tls.url}/`);
  await phone.getByRole("button", { name: "XML" }).tap();
  await dashboard.open("/queue");
  await expect(rowOf(page, "shop/a")).toContainText("You have answered question 1, and can still undo that.");
  await inspect(page, "queue-answered");
  await world.chief("pair", "--revoke", 1);
  await expect(page.getByText("The device that asked for it was signed out.")).toBeVisible();
  await expect(rowOf(page, "shop/a")).toContainText("Needs your answer");
});

test("a code works once, outlasts a preview, opens nothing else, and can be typed", async ({
  world,
  tls: proxy,
  newPhone,
}) => {
  const { link, code } = await world.json("pair");
  const preview = await newPhone();
  await preview.goto(link, { waitUntil: "networkidle" });
  const headers = { host: new URL(proxy.url).host, authorization: `Bearer ${code}` };
  expect((await ask(`${proxy.target}/api/today`, headers)).statusCode).toBe(401);
  expect((await ask(`${proxy.target}/api/pair`, headers)).statusCode).toBe(405);
  expect(await world.json("pair", "--list")).toEqual([]);

  // An app on the home screen starts with an empty storage, and no camera leads to it.
  const installed = await newPhone();
  await installed.goto(`${proxy.url}/queue`);
  await installed.getByLabel("Code").fill(code.toLowerCase().replaceAll("-", " "));
  await pairButton(installed).tap();
  await expect(installed.getByRole("heading", { level: 1 })).toHaveText("One queue");

  await pairButton(preview).tap();
  await expect(preview.getByRole("alert")).toHaveText(/wrong, used or expired/);
  await inspect(preview, "pair");
  expect(await world.json("pair", "--list")).toHaveLength(1);
});

test("another port of the public host gets nothing, and other hosts and origins are refused", async ({
  world,
  dashboard,
  tls: proxy,
  newPhone,
}) => {
  const phone = await newPhone();
  await phone.goto(`${proxy.url}/?token=${dashboard.server.token}`);
  await expect(pairButton(phone)).toBeVisible();
  await pair(phone, (await world.json("pair")).link);
  const key = await keyOn(phone);

  const other = createServer(proxy.tls, (incoming, response) => response.end(JSON.stringify(incoming.headers)));
  await once(other.listen(0, "127.0.0.1"), "listening");
  const elsewhere = Object.assign(new URL(proxy.url), { port: other.address().port });
  const received = await (await phone.goto(elsewhere.href)).text();
  other.close().closeAllConnections();
  expect(received).not.toMatch(new RegExp(`cookie|authorization|${key}`));
  expect(await phone.evaluate(() => localStorage.length)).toBe(0);

  const own = { host: new URL(proxy.url).host, origin: proxy.url, authorization: `Bearer ${key}` };
  const post = async (more) => (await ask(`${proxy.target}/api/cron/dispatch`, { ...own, ...more }, "POST")).statusCode;
  expect([await post({}), await post({ origin: elsewhere.origin }), await post({ host: elsewhere.host })]).toEqual([
    202, 403, 403,
  ]);
  world.configure({ publicUrl: undefined });
  expect([await post({}), await post({ host: new URL(proxy.target).host, origin: proxy.target })]).toEqual([403, 401]);
});

test("a phone stays in through a proxy that rewrites Host and a broken config, but not a new token", async ({
  world,
  tls: proxy,
  newPhone,
}) => {
  proxy.rewritesHost = true;
  const phone = await newPhone();
  await pair(phone, (await world.json("pair")).link);
  proxy.rewritesHost = false;
  world.write(world.home, { "config.yaml": "dispach: {}\n" });
  await visit(phone, `${proxy.url}/queue`);
  await expect(phone.getByText("Nothing starts until the config is fixed.")).toBeVisible();

  // An open page reloads itself once it is refused, which would cut into this navigation.
  await phone.goto("about:blank");
  rmSync(join(world.home, "state/token"));
  await phone.goto(`${proxy.url}/queue`);
  await expect(pagesOn(phone)).toHaveCount(0);
  await expect(pairButton(phone)).toBeVisible();
  expect(await world.json("pair", "--list")).toEqual([]);
});

test("the dashboard offers itself for the home screen, signed in or not", async ({ world, tls: proxy, newPhone }) => {
  const phone = await newPhone();
  const browser = await phone.context().newCDPSession(phone);
  const expectInstallable = async () => {
    const { errors, data } = await browser.send("Page.getAppManifest");
    const manifest = JSON.parse(data);
    expect([errors, manifest]).toMatchObject([[], { name: "Chief", display: "standalone", start_url: "/" }]);
    const apple = await phone.locator('head link[rel="apple-touch-icon"]').getAttribute("href");
    const widths = await phone.evaluate(
      (sources) =>
        Promise.all(
          sources.map(async (src) => {
            const image = Object.assign(new Image(), { src });
            await image.decode();
            return image.naturalWidth;
          }),
        ),
      [apple, ...manifest.icons.map(({ src }) => src)],
    );
    expect(widths).toEqual([180, 192, 512, 512]);
  };
  await phone.goto(proxy.url);
  await expectInstallable();
  await pair(phone, (await world.json("pair")).link);
  await expectInstallable();
});

test("without publicUrl, Settings has no Devices", async ({ page, world, dashboard }) => {
  world.project("shop");
  await dashboard.open("/settings");
  await expect(page.getByRole("link", { name: "Notifications" })).toBeVisible();
  await expect(page.getByRole("link", { name: "Devices" })).toHaveCount(0);
});

test("a phone says so when the machine has fallen asleep, and a tap on a link does not lose the page", async ({
  tls: proxy,
  world,
  newPhone,
}) => {
  const phone = await newPhone();
  await phone.clock.install();
  await pair(phone, (await world.json("pair")).link);
  const banner = phone.getByText("Disconnected: this page may be out of date.");
  proxy.asleep = true;
  await expect.poll(() => phone.clock.fastForward(30_000).then(() => banner.count())).toBe(1);
  const queue = pagesOn(phone).getByRole("link", { name: "Queue" });
  await queue.tap();
  await expect(phone.getByText("Chief did not answer, so this page stays open.")).toBeVisible();
  if (process.env.SCREENSHOTS) await phone.screenshot({ path: join(process.env.SCREENSHOTS, "asleep.png") });

  // Chief answers again, although the stream does not, as behind a proxy that buffers.
  await phone.route("**/api/live", (route) => route.abort());
  proxy.asleep = false;
  await queue.tap();
  await expect(phone.getByRole("heading", { level: 1 })).toHaveText("One queue");
  await phone.unroute("**/api/live");
  await expect.poll(() => phone.clock.fastForward(2000).then(() => banner.count())).toBe(0);
});

test("a quiet Chief keeps speaking on its stream", async ({ dashboard }) => {
  const { url, token } = await dashboard.start();
  const stream = await ask(`${url}/api/live`, { authorization: `Bearer ${token}` });
  let text = "";
  stream.on("data", (chunk) => {
    text += chunk;
  });
  const versions = () => text.split("\n\n").filter((event) => event.startsWith("data:"));
  await expect.poll(() => versions().length - new Set(versions()).size).toBeGreaterThan(0);
  stream.destroy();
});
