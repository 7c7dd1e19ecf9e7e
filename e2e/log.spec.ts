import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "./support/browser";
import { moveIntoThePast, recordRuns } from "./support/history";
import { inspect } from "./support/inspect";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

test("nights can be paged and filtered, and the charts never call an unknown cost zero", async ({
  world,
  dashboard,
  page,
}) => {
  const names = ["blog", "docs", "infra", "shop"];
  for (const name of names) world.project(name);
  await world.chief("projects");
  const sqlite = new Database(join(world.home, "state/chief.db"));
  // The server's clock is in UTC.
  const dusk = Math.floor(Date.now() / DAY) * DAY - DAY - 2 * HOUR;
  const night = (ago, runs, more = {}) =>
    Array.from({ length: runs }, (_, n) => ({ at: dusk - ago * DAY + n * 0.3 * HOUR, project: names[n % 4], ...more }));
  recordRuns(sqlite, [
    ...night(6, 9),
    ...night(5, 2, { status: "stopped", delivery: null }),
    ...night(3, 3, { costs: [null] }),
    ...night(0, 24, { delivery: "verified" }),
  ]);
  sqlite.close();

  await dashboard.open("/log");
  const rows = page.getByRole("list", { name: "Runs", exact: true }).getByRole("listitem");
  await expect(page.getByRole("heading", { name: /^Night of/ })).toContainText("$18");
  await expect(rows).toHaveCount(20);
  await expect(page.locator(".recharts-bar-rectangle path").first()).toBeVisible();
  await expect(page.locator(".recharts-label-list").getByText("?")).toBeVisible();
  await expect(page.getByRole("list", { name: "cost by night" })).toContainText(": unknown");
  await inspect(page, "log");
  await page.getByRole("button", { name: "Show 4 more runs" }).click();
  await expect(rows).toHaveCount(24);

  await page.getByRole("button", { name: "Earlier" }).click();
  await expect(rows).toHaveText([/unknown/, /unknown/, /unknown/]);
  await page.getByLabel("Project", { exact: true }).selectOption("docs");
  await expect(rows).toHaveCount(1);
  await page.keyboard.press("]");
  await expect(rows).toHaveCount(6);
});

test("a night that is over keeps its failure, and what mended it has a place of its own", async ({
  world,
  dashboard,
  page,
}) => {
  const window = (...hours) => hours.map((n) => new Date(Date.now() + n * HOUR).toISOString().slice(11, 16)).join("-");
  world.configure({ dispatch: { window: window(-5, -1) } });
  world.project("shop");
  world.script({
    builder: ({ write, slug }) => {
      write(`${slug}.txt`, slug);
      return { status: "done", summary: "Built.", costUsd: 1 };
    },
    reviewer: ({ slug, round }) =>
      slug === "feed" && round <= 2 ? process.exit(1) : { verdict: "pass", findings: [], costUsd: 0.25 },
  });
  await world.run(["doctor", "--rehearse", "shop"]);
  await world.approved("shop", { feed: { title: "Add a feed" }, cart: { title: "Fix the cart" } });
  await world.drain();
  moveIntoThePast(world, 3 * HOUR);

  await dashboard.open("/log");
  const part = (name) => page.locator("section").filter({ has: page.getByRole("heading", { name }) });
  const [night, dayAfter] = [part(/^Night of/), part(/^The day after/)];
  await expect(night).toContainText("cost $3.50 + unknown");
  await expect(night).toContainText("1 merged, nothing to deploy · 1 asked you");
  await expect(night.getByRole("list", { name: "Runs", exact: true }).getByRole("listitem")).toHaveText([
    /Add a feed.*crash, asked you at review.*\$1 \+ unknown/,
    /Fix the cart.*\$1\.25/,
    /Rehearsal.*\$1\.25/,
  ]);
  const record = await night.textContent();

  await world.chief("answer", (await world.needs())[0].id, "retry");
  await expect(dayAfter).toContainText("1 merged, nothing to deploy");
  await expect(dayAfter).toContainText("cost $0.25");
  expect(await night.textContent()).toBe(record);
  await inspect(page, "log-record");
});
