import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "./support/browser";
import { recordRuns } from "./support/history";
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
