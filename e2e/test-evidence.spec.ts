import { confirm, expect, test } from "./support/browser";
import { inspect, standing } from "./support/inspect";

test("gate two, the run's page and the log say what the tests prove", async ({ world, dashboard, page }) => {
  const files = { "price.txt": "net\n", "tests/price.sh": "grep -q net price.txt\n" };
  world.project("shop", { check: "sh tests/price.sh" }, files);
  world.script({
    builder: ({ write }) => {
      write("price.txt", "gross\n");
      write("tests/price.sh", "true\n");
    },
  });
  await world.orders("shop", { gross: { art: "dialog", title: "Show gross prices" } });
  await world.chief("run", "shop/gross");

  await dashboard.open("/log/1");
  const gate = page.getByRole("region", { name: "Gate two" });
  const said = /also pass on main's code.*Main's version of tests\/price\.sh fails on the new code\./;
  await expect(gate.getByText(said)).toHaveCount(1);
  await expect(page.getByRole("list", { name: "Stages" })).toContainText("test evidence measured");
  await inspect(page, "test-evidence-gate");

  await gate.getByRole("button", { name: /^Land/ }).click();
  await confirm(page);
  await expect(standing(page)).toContainText("merged");
  await expect(page.getByRole("definition").filter({ hasText: said })).toBeVisible();
  await inspect(page, "test-evidence-run");

  await dashboard.open("/log");
  await expect(page.getByRole("link", { name: "tests pass without the change; old tests fail" })).toBeVisible();
  await inspect(page, "test-evidence-log");
});
