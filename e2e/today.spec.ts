import { confirm, expect, press, reload, test } from "./support/browser";

const cardOn = (page) => page.getByRole("group", { name: /^Question/ });
const FORMAT = { art: "decision", title: "Which format?", options: "CSV | XML", recommend: "CSV. Most can open it." };

test.beforeEach(({ world }) => {
  world.project("shop");
});

test("a decision says what becomes of the orders that wait, and can add a follow-up", async ({
  page,
  world,
  dashboard,
}) => {
  await world.orders("shop", { format: FORMAT });
  await world.approved("shop", { export: { after: "format" } });
  await dashboard.open("/");
  const card = cardOn(page);
  await expect(card.getByRole("button", { name: "CSV" })).toContainText(/Recommended.*Releases 1 waiting order/);
  await expect(card.getByRole("button", { name: "None of these" })).toContainText("Holds 1 waiting order");

  await card.getByRole("button", { name: "Add a follow-up order" }).click();
  await card.getByLabel("Title of the follow-up order").fill("Tell the customers");
  await card.getByLabel("Your own words").fill("CSV with semicolons");
  await press(page, "Enter");
  await expect(card).toContainText("Say whether the waiting orders go ahead");
  await card.getByRole("button", { name: "go ahead", exact: true }).click();
  await card.getByRole("button", { name: "Send" }).click();
  await confirm(page);
  await expect(page.getByText("Released: shop/export. Added shop/tell-the-customers.")).toBeVisible();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Nothing needs you.");
  await expect(page.getByRole("link", { name: /Tell the customers/ })).toBeVisible();

  await world.drain();
  expect(world.calls("builder")[0].prompt).toContain("CSV with semicolons");
});

test("an option can be chosen while its waiting orders are held", async ({ page, world, dashboard }) => {
  await world.orders("shop", { format: FORMAT });
  await world.approved("shop", { export: { after: "format" } });
  await dashboard.open("/");
  await page.getByRole("button", { name: "are held" }).click();
  await expect(page.getByRole("button", { name: "XML" })).toContainText("Holds 1 waiting order");
  await press(page, "2");
  await expect.poll(world.states).toEqual({ "shop/format": "done", "shop/export": "held" });
});

test("a link opens its question, a double click answers only that one, and Later outlasts a reload", async ({
  page,
  world,
  dashboard,
}) => {
  const titled = (title) => ({ ...FORMAT, title });
  await world.orders("shop", { a: titled("First?"), b: titled("Second?"), c: titled("Third?") });
  const { id } = (await world.needs())[1];
  await dashboard.open("/");
  await page.goto(`${dashboard.server.url}/#question-${id}`);
  await expect(cardOn(page)).toContainText("Second?");
  await page.getByRole("button", { name: "XML" }).click();
  await expect(cardOn(page)).toContainText("First?");
  await page.getByRole("button", { name: "XML" }).dispatchEvent("click", { detail: 2 });

  const saved = page.waitForResponse("**/api/questions/later");
  await press(page, "s");
  await saved;
  await dashboard.open("/");
  await expect(cardOn(page)).toContainText("Third?");
  expect((await world.needs()).map(({ question }) => question)).toEqual(["Third?", "First?"]);
});

test("an answer that fails keeps its words, also through a reload", async ({ page, world, dashboard }) => {
  await world.orders("shop", { format: FORMAT });
  await dashboard.open("/");
  await page.route("**/api/actions", (route) => route.abort(), { times: 1 });
  await press(page, "w");
  await page.keyboard.type("1 sheet, as JSON");
  await press(page, "Enter");
  await expect(cardOn(page).getByRole("alert")).toContainText("Chief did not answer.");
  await reload(page);
  await expect(page.getByLabel("Your own words")).toHaveValue("1 sheet, as JSON");
  await page.getByLabel("Your own words").focus();
  await press(page, "Enter");
  await expect.poll(async () => (await world.show("shop/format")).next).toBe("Decided: 1 sheet, as JSON");
});

test("both gates show the plan and lead to the run", async ({ page, world, dashboard }) => {
  await world.orders("shop", { greet: { art: "dialog" } });
  await world.chief("run", "shop/greet", "--plan");
  await dashboard.open("/");
  await expect(page.getByRole("region", { name: "The plan" })).toContainText("Write greet.txt.");
  await press(page, "2");
  await expect(page.getByLabel("Your own words")).toBeFocused();
  await page.keyboard.type("Mind the locale.");
  await press(page, "Enter");
  await confirm(page);
  await expect.poll(() => world.calls("planner")[1]?.prompt).toContain("Mind the locale.");

  // The answered question has the same button, until the page hears of the answer.
  await expect(cardOn(page)).toHaveAccessibleName("Question 2");
  await page.getByRole("button", { name: "Approve the plan" }).click();
  await confirm(page);
  await expect(page.getByRole("link", { name: "Read the diff" })).toHaveAttribute("href", "/log/1");
  await expect(page.getByRole("region", { name: "The plan" })).toBeVisible();
  await expect(page.getByRole("button", { name: /Land \w{7}/ })).toBeEnabled();
  await press(page, "1");
  await confirm(page);
  await expect(page.getByRole("heading", { level: 1 })).toContainText("1 order was merged");
});

test("the forecast is unknown until a run has finished, then goes by past runs and the budget", async ({
  page,
  world,
  dashboard,
}) => {
  world.configure({ dispatch: { window: "always" }, budget: { perDay: 8 } });
  world.script({
    builder: ({ write, slug }) => {
      write(slug, slug);
      return { status: "done", summary: "Built.", costUsd: 2 };
    },
    reviewer: () => ({ verdict: "pass", findings: [], costUsd: 0.5 }),
  });
  await world.approved("shop", { a: {}, b: {}, c: {}, d: { after: "c" }, e: { after: "f" } });
  await world.orders("shop", { f: {} });
  await dashboard.open("/");
  const main = page.getByRole("main");
  await expect(main).toContainText("4 orders ready. Time and cost are unknown");
  await expect(main).toContainText("1 approved order is held up");
  await expect(main).toContainText("1 autonomous order still waits for your approval.");

  await world.chief("run", "shop/a");
  await expect(main).toContainText(/3 orders ready: about \d+ min of work and \$7.50, based on past runs./);
  await expect(main).toContainText("Only about 2 of them will fit the $5.50 left");
});
