import { existsSync } from "node:fs";
import { join } from "node:path";
import { confirm, expect, PHONE, reload, test } from "./support/browser";
import { expectInert, HOSTILE, inspect } from "./support/inspect";

const digestOn = (page) =>
  page.locator("section").filter({ has: page.getByRole("heading", { name: /^What changed/ }) });

test("Today says what landed and what is live, and every device knows what was read", async ({
  world,
  dashboard,
  page,
  context,
}) => {
  const version = join(world.dir, "version");
  const shop = world.project("shop", {
    deploy: `echo $CHIEF_COMMIT > '${version}'`,
    accept: [{ file: version, contains: "{commit}" }],
  });
  world.project("blog");
  world.write(world.dir, { version: world.git(shop, "rev-parse", "main") });
  world.script(
    {
      builder: ({ write, slug, vars }) => {
        write(`${slug}.txt`, slug);
        return { status: "done", summary: vars[slug] };
      },
    },
    { cart: "An **empty** cart no longer shows a total.\n\n- It checks `items`\n- It has a test", feed: HOSTILE },
  );
  await dashboard.open("/");
  await expect(digestOn(page)).toHaveCount(0);

  await world.approved("shop", { cart: { title: "Fix the cart" } });
  await world.approved("blog", { feed: { title: "Add a feed" } });
  await world.drain();
  const inShop = page.getByRole("article", { name: "Changes in shop" });
  await expect(inShop).toContainText(`A probe says that ${world.git(shop, "rev-parse", "--short=7", "main")} is live.`);
  await expect(inShop).toContainText(/Unread: Fix the cart live and verifiedAn empty cart no longer shows a total\./);
  await expect(page.getByRole("article", { name: "Changes in blog" })).toContainText(
    "Add a feed merged[image: pixel] click <script>",
  );
  await expect(inShop.locator("code")).toHaveText("items");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Nothing needs you.");
  await expectInert(page);
  await inspect(page, "today-digest");

  await page.getByRole("button", { name: "Mark as read: shop" }).dblclick();
  await expect(inShop).toContainText("Read: Fix the cart");
  const other = await context.newPage();
  await dashboard.open("/", other);
  await expect(digestOn(other)).toContainText("1 unread");
  await expect(digestOn(other).getByRole("article")).toHaveAccessibleName("Changes in blog");
  await other.getByRole("button", { name: "Mark all as read" }).click();
  await expect(digestOn(page)).not.toContainText("unread");

  await reload(page);
  await expect(digestOn(page).getByRole("article")).toHaveCount(0);
  await inspect(page, "today-digest-read");
  await page.getByRole("button", { name: "Show 2 changes that you have read" }).click();
  await page.getByRole("button", { name: "Read: shop. Mark as unread" }).click();
  await expect(digestOn(other)).toContainText("1 unread");
});

test("a revert from the digest is confirmed, can be undone, and then shows on the change", async ({
  world,
  dashboard,
  page,
}) => {
  world.configure({ undoWithin: "1h" });
  const repo = world.project("shop");
  await world.approved("shop", { feed: { title: "Add a feed" } });
  await world.drain();
  await page.setViewportSize(PHONE);
  await dashboard.open("/");
  const revert = page.getByRole("button", { name: "Revert Add a feed" });
  await revert.click();
  await expect(page.getByRole("dialog")).toContainText('Revert "Add a feed"?');
  await confirm(page);
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.getByText("Undone. Nothing was changed.")).toBeVisible();
  expect(await world.states()).toEqual({ "shop/feed": "done" });

  world.configure({ undoWithin: "0s" });
  await revert.click();
  await confirm(page);
  await expect(digestOn(page)).toContainText("Add a feed reverted by shop/revert-feed");
  await expect(revert).toHaveCount(0);
  expect(existsSync(join(repo, "feed.txt"))).toBe(false);
});
