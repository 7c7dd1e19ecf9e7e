import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { parse } from "yaml";
import { claudeModel, result, shell, steps, tool } from "../test/model/claude";
import { ROOT } from "../test/scratch";
import { confirm, expect, PHONE, test, visit } from "./support/browser";
import { inspect, standing } from "./support/inspect";
import { postgresBin, postgresScript, psql } from "./support/postgres";
import { buildsFiles, processesLeft, shopWithApp } from "./support/preview-app";

const tryStatus = (page) => page.getByRole("status", { name: "Try it" });
const picture = (page, name) => page.getByRole("region", { name: "Preview" }).getByRole("img", { name });
const widthOf = (image) => image.evaluate(({ naturalWidth }) => naturalWidth);

/** Starts the change, and opens it in a tab of its own. */
async function tryIt(page) {
  await page.getByRole("button", { name: "Try it" }).click();
  // The second half of a double click.
  await page.getByRole("button", { name: "Stop the app" }).dispatchEvent("click", { detail: 2 });
  const link = tryStatus(page).getByRole("link").first();
  await link.waitFor({ timeout: 150_000 });
  const opened = page.context().waitForEvent("page", { timeout: 150_000 });
  await link.click();
  return opened;
}

/** The address for a browser that cannot resolve the first. */
const fallbackOf = (page) => tryStatus(page).getByRole("link").last().getAttribute("href");

async function expectEnded(world, url) {
  const { jobs } = (await world.show("shop/a")).evidence;
  const own = jobs.filter(({ what }) => /^(try|preview|service)/.test(what));
  await expect.poll(() => processesLeft(world, own)).toEqual([]);
  await expect(fetch(`http://127.0.0.1:${new URL(url).port}`)).rejects.toThrow();
}

const nextPage = (cell) => `import { execFileSync } from "node:child_process";
import { cookies } from "next/headers";
export const dynamic = "force-dynamic";
async function buy() {
  "use server";
  (await cookies()).set("bought", "tea");
}
export default async function Page() {
  const bought = (await cookies()).get("bought")?.value ?? "nothing";
  const query = ["-XAt", process.env.DATABASE_URL, "-c", "select name, cents from products"];
  const rows = String(execFileSync("${postgresBin()}/psql", query)).trim().split("\\n").map((row) => row.split("|"));
  return <form action={buy}><ul>{rows.map(([name, cents]) => <li key={name}>${cell}</li>)}</ul><button>Bought {bought}</button></form>;
}
`;

test("a Next.js app with Postgres: built against the database, shown, tried, and landed with a subject that commitlint takes", async ({
  world,
  dashboard,
  page,
}) => {
  test.setTimeout(600_000);
  const priceTest = `test "$(${psql("select cents from products")})" = 450 && grep -q cents app/page.js && echo "The database says 450"`;
  const model = await claudeModel((request) =>
    (request.tools.includes("Bash")
      ? steps(
          shell(
            `sed -i.old 's|{name}</li>|{name}: {(cents / 100).toFixed(2)}</li>|' app/page.js && rm app/page.js.old`,
          ),
          shell("sh check.sh"),
          result({ status: "done", subject: "feat(shop): show each price", summary: "Prices are shown." }),
        )
      : steps(
          tool("Read", { file_path: /^after: (.+\.png)$/m.exec(request.prompt)?.[1] }),
          result({ verdict: "pass", findings: [] }),
        ))(request),
  );
  const commitlint = join(ROOT, "node_modules/.bin/commitlint");
  const conventional = join(ROOT, "node_modules/@commitlint/config-conventional/lib/index.js");
  world.configure({ builder: "claude", reviewer: "claude", agents: { claude: model.agent(world.dir) } });
  const repo = world.project(
    "shop",
    {
      sandbox: true,
      allowRead: [ROOT],
      setup: `ln -sfn '${ROOT}/node_modules' node_modules`,
      env: { DATABASE_URL: "postgres://app@localhost:54331/test", NEXT_TELEMETRY_DISABLED: "1" },
      services: [{ run: "./db.sh", port: 54331 }],
      check: "sh check.sh",
      commitCheck: commitlint,
      preview: { run: "node_modules/.bin/next dev --port $PORT", timeout: "3m" },
    },
    {
      ".gitignore": "node_modules\n.next/\n",
      ".commitlintrc.json": JSON.stringify({ extends: [conventional] }),
      "db.sh": `${postgresScript()}${psql("create table products as select 'Green tea' as name, 450 as cents")}\n`,
      "check.sh": priceTest,
      // Turbopack follows no link out of its root.
      "next.config.mjs": 'export default { turbopack: { root: "/" } };\n',
      "app/layout.js":
        "export default function Layout({ children }) {\n  return <html><body>{children}</body></html>;\n}\n",
      "app/page.js": nextPage("{name}"),
    },
  );
  try {
    await world.approved("shop", { a: { confirm: "yes", title: "Show the prices" } });
    await world.drain();
  } finally {
    await model.close();
  }
  const toolResults = model.requests.flatMap(({ results }) => results.map(({ text }) => text));
  expect(toolResults).toContain("The database says 450");
  expect(JSON.stringify(model.requests.at(-1).body)).toContain('"media_type":"image/png"');
  expect((await world.needs())[0].context).toContain("Preview: / looks different.");

  await dashboard.open("/log/1");
  for (const kind of ["Before", "After", "What differs"])
    await expect.poll(() => widthOf(picture(page, `${kind}: / at desktop width`))).toBe(1280);

  const app = await tryIt(page);
  await expect(app.getByRole("listitem")).toHaveText("Green tea: 4.50", { timeout: 150_000 });
  const url = app.url();
  for (const address of [url, await fallbackOf(page)]) {
    // Next greets each page on the socket that it reloads it by.
    // It listens from the moment that a socket opens: the greeting can come with that news, and is sent only once.
    await app.goto("about:blank");
    const greeted = new Promise((resolve) => app.on("websocket", (socket) => socket.once("framereceived", resolve)));
    await Promise.all([greeted, app.goto(address)]);
    await app.getByRole("button", { name: "Bought nothing" }).click();
    await expect(app.getByRole("button", { name: "Bought tea" })).toBeVisible({ timeout: 150_000 });
  }

  await page.getByRole("button", { name: /^Land/ }).click();
  await confirm(page);
  await expect(standing(page)).toContainText("merged", { timeout: 150_000 });
  expect(world.git(repo, "log", "-1", "--format=%s")).toBe("feat(shop): show each price");
  expect(world.git(repo, "show", "--name-only", "--format=")).toBe("app/page.js");
  execFileSync(commitlint, ["--last"], { cwd: repo, env: world.env });
  await expectEnded(world, url);
  await expect(picture(page, "After: / at desktop width")).toBeVisible();
});

test("gate two shows each page and each failure, and the app that is tried cannot reach the dashboard", async ({
  world,
  dashboard,
  page,
}) => {
  shopWithApp(world, { index: "<h1>Shop</h1><p>Tea</p>", cart: "Cart" }, { paths: ["/", "/cart", "/gifts"] });
  buildsFiles(world, {
    "pages/index.html": '<h1>Shop</h1><p>Tea and coffee</p><script>console.error("<b>No price</b>")</script>',
    "pages/cart.html": "500",
    "pages/gifts.html": "Gifts",
  });
  await world.orders("shop", { a: { art: "dialog", title: "Sell coffee" } });
  await world.chief("run", "shop/a");

  await dashboard.open("/log/1");
  const preview = page.getByRole("region", { name: "Preview" });
  for (const said of ["/ looks different.", "new: <b>No price</b>", "/cart failed: it answers 500.", "/gifts is new."])
    await expect(preview).toContainText(said);
  await expect(page.getByRole("list", { name: "Stages" })).toContainText("preview failed");
  await expect(preview.getByRole("img")).toHaveCount(6);
  for (const [name, printed] of [
    ["app on the change", true],
    ["app on main", false],
  ]) {
    const value = await page.getByLabel("Call").getByRole("option", { name }).getAttribute("value");
    await page.getByLabel("Call").selectOption(value);
    const log = page.getByLabel("Transcript", { exact: true }).last();
    await expect(log).toContainText("$ node app/server.cjs");
    await expect.poll(async () => (await log.textContent()).includes("No such column")).toBe(printed);
  }
  await inspect(page, "preview-gate");
  await preview.getByRole("button", { name: "Phone" }).click();
  await picture(page, "What differs: / at phone width").click();
  await expect.poll(() => widthOf(page.getByRole("dialog").getByRole("img"))).toBe(390);
  await page.keyboard.press("Escape");

  const app = await tryIt(page);
  await expect(app.getByText("Tea and coffee")).toBeVisible();
  await inspect(page, "preview-trying");
  await expect(tryStatus(page)).toContainText("until you leave this page");
  const other = await page.context().newPage();
  await other.setViewportSize(PHONE);
  await dashboard.open("/log/1", other);
  await expect(tryStatus(other)).toContainText("until you leave the page that started it");
  await expect(picture(other, "After: / at phone width")).toBeVisible();
  await other.close();
  const got = await app.evaluate(async (dashboardUrl) => {
    const reached = await fetch(`${dashboardUrl}/icon.svg`, { mode: "no-cors" }).then(
      () => true,
      () => false,
    );
    return [reached, window.opener, document.referrer, document.cookie, localStorage.length];
  }, dashboard.server.url);
  expect(got).toEqual([false, null, "", "", 0]);

  const url = app.url();
  await page.getByRole("link", { name: "Queue" }).first().click();
  await expectEnded(world, url);

  await dashboard.open("/log/1");
  const again = (await tryIt(page)).url();
  await page.goto("about:blank");
  await expectEnded(world, again);
});

test("the app that is tried has its own cookies, and none of the owner's other servers", async ({
  world,
  dashboard,
  page,
}) => {
  shopWithApp(world, { index: "Shop" }, { browser: "/no/browser" });
  await world.orders("shop", { a: { art: "dialog" } });
  await world.chief("run", "shop/a");
  const owners = createServer(({ url, headers }, response) => {
    const cookies = ["session=owner; HttpOnly", "theme=owner", `wide=owner; Domain=${headers.host.split(":")[0]}`];
    response.writeHead(200, url === "/sign-in" ? { "set-cookie": cookies } : {}).end(headers.cookie ?? "none");
  });
  await once(owners.listen(0, "127.0.0.1"), "listening");
  try {
    const servers = ["localhost", "127.0.0.1"].map((host) => `http://${host}:${owners.address().port}`);
    const other = await page.context().newPage();
    for (const server of servers) await other.goto(`${server}/sign-in`);
    await dashboard.open("/log/1");
    const app = await tryIt(page);
    await expect(app.getByText("Shop")).toBeVisible();
    const sent = () =>
      app.evaluate(async () => (await (await fetch("/env")).json()).headers.cookie?.split("; ").sort());
    for (const address of [app.url(), await fallbackOf(page)]) {
      await app.goto(address);
      expect([await sent(), await app.evaluate("document.cookie")]).toEqual([undefined, ""]);
      await app.evaluate('fetch("/sign-in")');
      for (const cookie of ["theme=app", "wide=app; domain=localhost", "wide=app; domain=.localhost"])
        await app.evaluate(`document.cookie = "${cookie}"`);
      expect(await sent()).toEqual(["cart=app", "session=app", "theme=app"]);
    }
    for (const server of servers) {
      const seen = await (await other.goto(server)).text();
      expect(seen.split("; ").sort()).toEqual(["session=owner", "theme=owner", "wide=owner"]);
    }
  } finally {
    owners.close().closeAllConnections();
  }
});

test("a Vite app that is tried gets its hot updates at both addresses", async ({ world, dashboard, page }) => {
  const run = `node '${ROOT}/node_modules/vite/bin/vite.js' --port $PORT`;
  world.project(
    "shop",
    { check: "none", preview: { run, browser: "/no/browser" } },
    {
      "index.html": '<script type="module" src="/main.js"></script>',
      "main.js": 'document.body.textContent = "Tea"; import.meta.hot.accept();',
    },
  );
  await world.orders("shop", { a: { art: "dialog" } });
  await world.chief("run", "shop/a");
  await dashboard.open("/log/1");
  const app = await tryIt(page);
  await expect(app.getByText("Tea")).toBeVisible();
  const files = readdirSync(world.work, { recursive: true }).filter((path) => path.endsWith("/main.js"));
  for (const [round, address] of [app.url(), await fallbackOf(page)].entries()) {
    const connected = app.waitForEvent("console", (message) => message.text() === "[vite] connected.");
    await Promise.all([connected, app.goto(address)]);
    await expect(app.getByText("Tea")).toBeVisible();
    const code = `document.body.textContent = "Tea ${round}"; import.meta.hot.accept();`;
    for (const file of files) writeFileSync(join(world.work, file), code);
    await expect(app.getByText(`Tea ${round}`)).toBeVisible();
  }
});

test("a change that lands after a failed preview says so in the log and on Today", async ({
  world,
  dashboard,
  page,
}) => {
  const service = { run: `node -e 'require("net").createServer().listen(process.env.PORT)'`, port: 24568 };
  shopWithApp(world, { index: "Shop" }, { browser: "/no/browser" }, { check: "true", services: [service] });
  await world.approved("shop", { a: {} });
  await world.drain();
  const failed = "The preview failed: The browser /no/browser is not found.";
  expect(await world.chief("log")).toContain(`shop/a · ${failed}`);
  await dashboard.open("/");
  await expect(page.getByRole("article", { name: "Changes in shop" })).toContainText(failed);
  await inspect(page, "preview-digest");
  await dashboard.open("/log");
  await inspect(page, "preview-log");
  await page.getByRole("link", { name: failed }).click();
  await expect(page.getByLabel("Call")).toContainText("service on port 24568 · for check");
});

test("a paired phone is told that “Try it” works only on the machine", async ({ world, dashboard, page }) => {
  world.configure({ publicUrl: "https://laptop.example" });
  shopWithApp(world, { index: "Shop" }, { browser: "/no/browser" });
  await world.orders("shop", { a: { art: "dialog" } });
  await world.chief("run", "shop/a");
  const { url } = await dashboard.start();
  const send = (path, key, body) =>
    fetch(url + path, { method: "POST", headers: { authorization: `Bearer ${key}` }, body: JSON.stringify(body) });
  const { code } = await world.json("pair");
  const { key } = await (await send("/api/pair", code, {})).json();

  await visit(page, `${url}/log/1?token=${key}`);
  const preview = page.getByRole("region", { name: "Preview" });
  await expect(preview).toContainText("works only on the machine that Chief runs on");
  await expect(preview).toContainText("The preview failed: The browser /no/browser is not found.");
  await expect(preview.getByRole("button")).toHaveCount(0);
  await inspect(page, "preview-failed");
  expect((await send("/api/run/try", key, { run: 1, question: 1, commit: "" })).status).toBe(422);
});

test("set-up suggests a preview for a plain dev script, and Settings adds its pages", async ({
  world,
  dashboard,
  page,
}) => {
  world.repo("shop", { "package.json": JSON.stringify({ scripts: { dev: "vite", test: "true" } }) });
  const saved = () => parse(readFileSync(join(world.home, "config.yaml"), "utf8")).projects?.shop.preview;
  const run = "npm run dev -- --port $PORT";
  await dashboard.open("/settings/start?step=repos");
  await expect(page.getByLabel("Preview command")).toHaveValue(run);
  await inspect(page, "preview-setup");
  await page.getByRole("button", { name: "Confirm and go on" }).click();
  await expect.poll(saved).toEqual({ run });

  await dashboard.open("/settings?project=shop");
  await page.getByLabel("Pages to take pictures of").fill("/\n/checkout");
  await inspect(page, "preview-settings");
  await page.getByRole("button", { name: /^Save/ }).click();
  await expect.poll(saved).toEqual({ run, paths: ["/", "/checkout"] });
});
