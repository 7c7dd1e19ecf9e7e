import { confirm, expect, press, test } from "./support/browser";
import { inspect } from "./support/inspect";

test("one key approves an order for gate two, and the morning leads from one change to the next and to the steps", async ({
  page,
  world,
  dashboard,
}) => {
  const repo = world.project("shop", { deploy: "true", accept: [{ file: `${world.dir}/live`, contains: "{commit}" }] });
  world.write(world.dir, { live: world.git(repo, "rev-parse", "main") });
  world.script({
    "builder a": ({ write }) => {
      write("a.txt", "a\n");
      return { status: "done", caveats: ["Not tried in <b>Safari</b>."], ownerSteps: ["Run `npm run migrate`."] };
    },
  });
  await world.orders("shop", { a: { budget: 5 }, b: { art: "dialog" } });
  await dashboard.open("/queue");
  await press(page, "c", "c");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("review → gate two → merge");
  await dialog.getByRole("button", { name: "Make autonomous and approve" }).click();
  await expect
    .poll(() => world.json("list"))
    .toMatchObject([
      { state: "approved", fields: { budget: "5", confirm: "yes" } },
      { state: "approved", fields: { confirm: "yes" } },
    ]);
  await press(page, "Enter");
  await expect(page.getByLabel("Show me before it lands")).toBeChecked();
  await expect(page.getByLabel("Value of confirm")).toBeHidden();
  await inspect(page, "confirm-editor");

  await world.drain();
  await dashboard.open("/");
  await page.getByRole("link", { name: "Read the diff and comment" }).click();
  const gate = page.getByRole("region", { name: "Gate two" });
  await expect(gate.getByRole("list", { name: "From the builder" })).toContainText("Not tried in <b>Safari</b>.");
  await expect(gate).toContainText("shop/a goes out only after you have done the builder's steps");
  await inspect(page, "confirm-gate");
  await gate.getByRole("button", { name: /^Land/ }).click();
  await confirm(page);
  await expect.poll(async () => (await world.needs()).map(({ kind }) => kind)).toContain("owner-steps");
  await page.getByRole("link", { name: "Next change" }).click();
  await expect(gate).toContainText("Land shop/b?");

  await dashboard.open("/");
  await expect(page.getByRole("article", { name: "Changes in shop" })).toContainText("Your step: Run npm run migrate.");
  await expect(page.getByRole("heading", { name: /needs 1 step from you/ })).toBeVisible();
  await expect(page.getByRole("button", { name: /It is done; ship/ })).toBeVisible();
  await inspect(page, "owner-steps");
  await dashboard.open("/log");
  await expect(page.getByText("Caveat: Not tried in <b>Safari</b>.")).toBeVisible();

  const steps = async () => (await world.needs()).filter(({ kind }) => kind === "owner-steps");
  await world.chief("answer", (await steps())[0].id, "defer");
  await dashboard.open(`/log/${(await world.show("shop/a")).run}`);
  await page.getByRole("button", { name: "Release now…" }).click();
  await expect(page.getByRole("dialog")).toContainText("only after you have done the builder's steps");
  await inspect(page, "release-now");
  await confirm(page);
  await expect(page.getByRole("button", { name: /It is done; ship/ })).toBeVisible();
});
