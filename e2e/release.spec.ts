import { join } from "node:path";
import { confirm, expect, test } from "./support/browser";
import { expectInert, HOSTILE, inspect } from "./support/inspect";

test("a release has a page with its steps, commits and orders, which its orders and Projects link to", async ({
  page,
  world: w,
  dashboard,
}) => {
  const [live, down] = [join(w.dir, "live"), join(w.dir, "down")];
  const publish = `echo $CHIEF_COMMIT > '${live}'`;
  const repo = w.project("shop", {
    ...{ deploy: `test ! -e '${down}' && ${publish} && echo Published`, rollback: publish, acceptWithin: "0s" },
    accept: [{ command: `cat '${live}'`, contains: "{commit}" }],
  });
  w.write("/", { [live]: w.git(repo, "rev-parse", "main"), [down]: "" });
  w.commit(repo, { "mine.txt": "x" }, HOSTILE);
  await w.approved("shop", { a: { title: "Add a feed", deploy: "no" }, b: { title: "Fix the cart" } });
  await w.drain();

  await dashboard.open("/projects");
  await expect(page.getByText("3 commits merged, not live")).toBeVisible();
  await expect(page.getByRole("list", { name: "Not live yet" })).toContainText("Fix the cart");
  await expect(page.getByText(/A probe says that \w{7} is live/)).toBeVisible();
  await expectInert(page);
  await inspect(page, "projects-not-live");

  await page.getByRole("link", { name: "Release 1" }).click();
  await expect(page.getByRole("status", { name: "Release status" })).toContainText("needs you");
  await expect(page.getByRole("list", { name: "Orders" }).getByRole("link")).toHaveText(["Add a feed", "Fix the cart"]);
  await expect(page.getByRole("list", { name: "Commits" }).getByRole("listitem")).toHaveCount(3);
  await expectInert(page);
  await inspect(page, "release-failed");

  w.configure({ projects: { shop: { deploy: `${publish} && echo Published` } } });
  await page.getByRole("button", { name: /Deploy again/ }).click();
  await confirm(page);
  await expect(page.getByRole("status", { name: "Release status" })).toContainText("failed");
  await w.drain();
  await page.getByRole("list", { name: "Orders" }).getByRole("link", { name: "Fix the cart" }).click();
  await expect(page.getByRole("status", { name: "Run status" })).toContainText("live and verified");
  await inspect(page, "run-released");
  await page.getByRole("link", { name: "Release 2" }).click();
  await expect(page.getByRole("status", { name: "Release status" })).toContainText("accepted");
  await expect(page.getByRole("group", { name: "Output of deploy" })).toHaveText("Published");
  await inspect(page, "release-accepted");
});
