import { rmSync } from "node:fs";
import { join } from "node:path";
import { confirm, expect, test } from "./support/browser";
import { expectInert, HOSTILE, inspect } from "./support/inspect";
import { withRemote } from "./support/remote";

const STATUS = `# Shop

Checkout works; invoices are half done.

## Next steps
- Send the VAT id with each invoice
- Retry failed webhooks

## Blockers
- The payment provider has not answered

## Needs me
- Choose a refund period
`;

test("projects are ranked, and a next step becomes an order once", async ({ world, dashboard, page }) => {
  world.project("blog");
  const shop = world.project("shop", {}, { "STATUS.md": STATUS });
  world.write(shop, { ".claude/handoffs/monday.md": "## Goal\nFinish the invoices." });
  world.configure({ roots: ["~/code", "~/gone"], projects: { lost: { path: "~/nowhere" } } });
  await dashboard.open("/projects");

  await expect(page.getByRole("heading", { level: 2 })).toHaveText(["lost", "shop", "blog"]);
  await expect(page.getByRole("main").getByText(/The root .*gone does not exist/)).toBeVisible();
  const card = page.getByRole("article", { name: "shop" });
  for (const text of ["invoices are half done", "has not answered", "Choose a refund period", "1 uncommitted file"])
    await expect(card).toContainText(text);
  await card.getByText("Newest handoff").click();
  await expect(card.getByText("Finish the invoices.")).toBeVisible();

  await card.getByRole("button", { name: "Make an order: Retry failed webhooks" }).click();
  await expect(card.getByRole("link", { name: "In the queue" })).toBeVisible();
  await expect(card.getByRole("button", { name: /^Make an order/ })).toHaveCount(1);
  expect(await world.json("list")).toMatchObject([{ title: "Retry failed webhooks", art: "dialog", state: "open" }]);

  await card.getByRole("button", { name: "Rehearse" }).click();
  await expect(card).toContainText("Rehearsal passed");
  world.commit(join(shop, "../blog"), { broken: "", "STATUS.md": `${HOSTILE}\n\n## Next steps\n- ${HOSTILE}\n` });
  world.write(join(shop, "../blog"), { ".claude/handoffs/a.md": HOSTILE });
  await page.getByRole("button", { name: "Scan now" }).click();
  const blog = page.getByRole("article", { name: "blog" });
  await blog.getByText("Newest handoff").click();
  await expect(blog).toContainText("window.hacked");
  await blog.getByRole("button", { name: "Rehearse" }).click();
  await expect(blog).toContainText("Rehearsal failed");
  await expectInert(page);
  await inspect(page, "projects");

  await card.getByRole("link", { name: "In the queue" }).click();
  await expect(page.getByText("Retry failed webhooks").first()).toBeVisible();
});

test("a rehearsal shows its warnings, and leads to the question that it asks", async ({ world, dashboard, page }) => {
  const { pushFromElsewhere } = withRemote(world, world.project("shop", { push: true }));
  pushFromElsewhere({ "theirs.txt": "a" });
  await dashboard.open("/projects");
  const card = page.getByRole("article", { name: "shop" });
  await card.getByRole("button", { name: "Rehearse" }).click();
  await expect(card).toContainText("release: needs you", { timeout: 60_000 });
  await expect(card).toContainText("A dry push to origin passed");
  await expect(card).toContainText("but not as asked");
  await inspect(page, "projects-rehearsal");
  await card.getByRole("link", { name: "Answer it on Today" }).click();
  await expect(page.getByText("Which commit of shop is live now?")).toBeVisible();
  await inspect(page, "today-rehearsal");
  await world.chief("answer", String((await world.json("needs"))[0].id), "approve");
  await dashboard.open("/projects");
  await expect(card).toContainText("Its question is closed. Rehearse again.");
});

test("merged against live says how Chief knows", async ({ world, dashboard, page }) => {
  const version = join(world.dir, "version");
  const repo = world.project("shop", {
    deploy: `echo $CHIEF_COMMIT > '${version}'`,
    accept: [{ file: version, contains: "{commit}" }],
  });
  world.write(world.dir, { version: world.git(repo, "rev-parse", "main") });
  await world.approved("shop", { feed: {} });
  await dashboard.open("/projects");
  const card = page.getByRole("article", { name: "shop" });
  await expect(card).toContainText("Chief does not know what is live.");

  await page.getByRole("button", { name: "Run now" }).click();
  await confirm(page);
  // Until the order has landed, all of main is deployed too.
  await expect(card).toContainText("No open order.");
  await expect(card).toContainText("All of main is deployed.");
  const live = world.git(repo, "rev-parse", "--short=7", "main");
  world.commit(repo, { "own.txt": "mine" });
  await page.getByRole("button", { name: "Scan now" }).click();
  await expect(card).toContainText("1 commit merged, not live");
  await expect(card).toContainText(`A probe says that ${live} is live`);
  await inspect(page, "projects-live");
});

test("a main that has diverged, cannot be fetched or fails its check says so", async ({ world, dashboard, page }) => {
  const { remote, pushFromElsewhere } = withRemote(world, world.project("shop"));
  await world.approved("shop", { a: {} });
  await world.drain();
  pushFromElsewhere({ "theirs.txt": "x" }, "Theirs");
  await world.approved("shop", { b: {} });
  await world.drain();
  rmSync(remote, { recursive: true });
  world.project("blog", {}, { broken: "" });
  await world.approved("shop", { c: {} });
  await world.approved("blog", { a: {}, b: {} });
  await world.drain();

  await dashboard.open("/projects");
  const shop = page.getByRole("article", { name: "shop" });
  await expect(shop).toContainText("3 ahead of origin/main · 1 behind origin/main as last fetched");
  await expect(shop).toContainText("main and origin/main have diverged. Orders still land on main.");
  await expect(shop).toContainText(/last fetch failed.*does not appear to be a git repository/);
  await expect(page.getByRole("article", { name: "blog" })).toContainText("This commit fails the check");
  await inspect(page, "projects-main");

  await dashboard.open("/");
  await expect(page.getByText(/The check of blog fails on untouched main/).first()).toBeVisible();
  await inspect(page, "today-red-main");
});

test("main is shown as it is now, more questions rank higher, and a queued step is not offered", async ({
  world,
  dashboard,
  page,
}) => {
  const decision = (title, prio) => ({ art: "decision", title, prio, options: "Yes | No", recommend: "Yes." });
  const version = join(world.dir, "version");
  world.project("blog");
  const shop = world.project(
    "shop",
    { deploy: `echo $CHIEF_COMMIT > '${version}'`, accept: [{ file: version, contains: "{commit}" }] },
    { "STATUS.md": "## Next steps\n- Rework the address form\n- Sell gift cards\n" },
  );
  world.write(world.dir, { version: world.git(shop, "rev-parse", "main") });
  await world.orders("blog", { one: decision("Keep comments?", "high") });
  await world.orders("shop", {
    ...{ one: decision("Ship abroad?", "low"), two: decision("Take cheques?", "low") },
    form: { art: "dialog", title: "Rework the checkout address form", prio: "low" },
  });
  await world.approved("shop", { feed: { title: "Add a feed" } });
  await dashboard.open("/projects");
  await expect(page.getByRole("heading", { level: 2 })).toHaveText(["shop", "blog"]);
  const card = page.getByRole("article", { name: "shop" });
  await expect(card).toContainText("2 questions for you");
  await expect(card.getByRole("link", { name: "Likely in the queue" })).toBeVisible();
  await expect(card.getByRole("button", { name: /^Make an order/ })).toHaveAccessibleName(/Sell gift cards/);

  await world.chief("run", "shop/feed");
  const deployed = world.git(shop, "rev-parse", "--short=7", "main");
  await expect(card).toContainText(`A probe says that ${deployed} is live`);
  await expect(card).toContainText(`main ${deployed}`);
  const own = world.commit(shop, { "own.txt": "mine" });
  await page.reload();
  await expect(card).toContainText(`main ${own.slice(0, 7)}`);
  await expect(card).toContainText("1 commit merged, not live");
  await inspect(page, "projects-current");
});
