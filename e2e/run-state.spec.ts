import { expect, test } from "./support/browser";
import { inspect, standing } from "./support/inspect";

test("a stopped or aborted run asks nothing, and Go on… lists its plan and its gates", async ({
  world,
  dashboard,
  page,
}) => {
  world.project("shop");
  await world.orders("shop", { held: { art: "dialog" }, aborted: { art: "dialog" } });
  await world.chief("run", "shop/held", "--plan");
  await world.chief("run", "shop/aborted");
  const flow = page.getByRole("list", { name: "Flow" });
  await dashboard.open("/log/1");
  await expect(flow).toContainText("asks you");

  await world.chief("hold", "shop/held");
  await expect(flow.locator("[aria-current=step]")).toContainText("gate onestopped");
  await expect(page.getByRole("main")).not.toContainText(/asks you|needs you/i);
  await inspect(page, "run-stopped-at-gate");
  await page.getByRole("button", { name: "Go on…" }).click();
  await expect(page.getByRole("dialog")).toContainText(
    "plan → plan review → gate one → build → test ! -e broken → test review → review → gate two → merge",
  );

  await world.chief("answer", (await world.needs())[0].id, "abort");
  await dashboard.open("/log/2");
  await expect(flow.locator("[aria-current=step]")).toContainText("gate twostopped");
  await expect(page.getByRole("main")).not.toContainText(/asks you|needs you/i);
});

test("a run's page follows its revert, and the revert of that", async ({ world, dashboard, page }) => {
  world.project("shop");
  await world.approved("shop", { feed: {} });
  await world.drain();
  world.script({ "reviewer revert-feed": ({ pauseAt }) => pauseAt("review") });
  await dashboard.open("/log/1");
  const reverting = world.run(["revert", "shop/feed"]);
  await expect(standing(page)).toContainText("revert under way in shop/revert-feed.");
  await expect(standing(page).getByRole("link")).toHaveAttribute("href", "/log/2");
  await expect(page.getByRole("button", { name: "Revert…" })).toHaveCount(0);
  await inspect(page, "run-being-reverted");
  world.letGo("review");
  await reverting;
  await expect(standing(page)).toContainText("reverted by shop/revert-feed.");

  await world.chief("revert", "shop/revert-feed");
  await expect(standing(page)).toHaveText(/^merged, nothing to deploy\.\s*$/);
  await expect(page.getByRole("button", { name: "Revert…" })).toBeVisible();
});

test('"It is not in main" takes back the answer that it is', async ({ world, dashboard, page }) => {
  const repo = world.project("shop");
  world.script({ reviewer: () => ({ verdict: "object", findings: [] }) });
  await world.approved("shop", { a: {} });
  await world.drain();
  world.commit(repo, { "mine.txt": "x" });
  await world.chief("answer", (await world.needs())[0].id, "in-main");
  await world.drain();
  await dashboard.open("/log/1");
  await expect(standing(page)).toContainText("merged");
  await inspect(page, "run-in-main-by-word");

  const takeBack = page.getByRole("button", { name: "It is not in main" });
  await takeBack.click();
  await expect(page.getByRole("main")).toContainText("You took back that the work of shop/a is in main.");
  await expect(takeBack).toBeHidden();
  await inspect(page, "run-word-taken-back");
});
