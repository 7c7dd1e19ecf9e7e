import { expect, test } from "./support/browser";
import { expectInert, HOSTILE, inspect } from "./support/inspect";

test("a status file is one click away, one without structure is shown, and none gives way to commits", async ({
  world,
  dashboard,
  page,
}) => {
  const parts = "| Part | Status |\n|--|--|\n| Login | Done |\n| Payment | Todo |\n\n<!-- ask the bank -->\n";
  world.commit(world.project("shop", {}, { ".planning/STATE.md": parts }), { a: "1" }, "Add the cart");
  world.project("blog", {}, { "PROGRESS.md": `We talked about the feed.\n\nThen we had lunch. ${HOSTILE}\n` });
  world.commit(
    world.project("maps", {}, { "todo.txt": "(A) Cache the tiles\nx Draw pins\n" }),
    { a: "1" },
    "Draw pins",
  );
  world.project("wiki", {}, { "STATUS.md": "## Status\nSearch is live.\n\n## Seuraavaksi\n- Tags\n" });
  await dashboard.open("/projects");
  const card = (name) => page.getByRole("article", { name });

  await expect(card("shop")).toContainText("1 of 2 done. Open: Payment");
  await expect(card("shop")).toContainText("Chief cannot tell from it what is blocked.");
  await card("shop")
    .getByText(/1 commit since/)
    .click();
  await expect(card("shop").getByRole("group", { name: "Status file of shop" })).toContainText("ask the bank");
  await expect(card("shop").getByRole("listitem").filter({ hasText: "Add the cart" })).toBeVisible();

  await expect(card("blog")).toContainText("Chief found no status");
  await expect(card("blog")).not.toContainText("Nothing waits");
  await expect(card("blog").getByRole("group", { name: "Status file of blog" })).toContainText("Then we had lunch.");

  await expect(card("wiki")).toContainText('Chief cannot tell what is next. The file may say so under "Seuraavaksi".');

  for (const text of ["Recent commits", "Draw pins", "Cache the tiles", "1 item in todo.txt"])
    await expect(card("maps")).toContainText(text);
  await expectInert(page);
  await inspect(page, "project-status");
});
