import { readFileSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { claudeModel, result, shell, steps } from "../test/model/claude";
import { confirm, expect, test } from "./support/browser";
import { inspect, standing } from "./support/inspect";

const press = (page, name) => page.getByRole("button", { name }).click();

/** A PATH on which `claude` is the real CLI, talking to a scripted model. No config names it. */
function pathWith(world, { bin, env }) {
  const settings = Object.entries(env).map(([name, value]) => `${name}='${value}'`);
  world.write(world.dir, { "bin/claude": `#!/bin/sh\n${settings.join(" ")} exec '${bin}' "$@"\n` });
  return [join(world.dir, "bin"), world.env.PATH].join(delimiter);
}

test("from an empty home to a landed order, without opening a file", async ({ world, dashboard, page }) => {
  rmSync(world.home, { recursive: true });
  const manifest = JSON.stringify({ scripts: { test: "node -e 0" } });
  const shop = world.repo("shop", { "package.json": manifest, "TODO.md": "- [ ] Add a feed\n- [ ] Fix the footer\n" });
  world.repo("old");
  const model = await claudeModel((request) => {
    if (request.tools.includes("Bash"))
      return steps(shell("echo hello > hello.txt"), result({ status: "done" }))(request);
    return result({ verdict: "pass", findings: [] });
  });
  try {
    await dashboard.start([], { PATH: pathWith(world, model.agent(world.dir)) });
    await dashboard.open("/");
    await expect(page.getByRole("button", { name: "~/code 2 repos" })).toBeVisible();
    await page.getByLabel("Or another folder").fill("~/cdoe");
    await press(page, "Find repos");
    await expect(page.getByText(/cdoe is not a folder/)).toBeVisible();
    await inspect(page, "first-run");
    await press(page, "~/code 2 repos");

    await expect(page.getByRole("group", { name: "shop" }).getByLabel("Check command")).toHaveValue("npm test");
    await inspect(page, "setup-repos");
    await page.getByRole("group", { name: "old" }).getByRole("checkbox").uncheck();
    await press(page, "Confirm and go on");

    await expect(page.getByText(/The agent claude [\d.]+ is installed/)).toBeVisible();
    await press(page, "Rehearse");
    await expect(page.getByText(/^Rehearsal passed/)).toBeVisible({ timeout: 120_000 });
    await inspect(page, "setup-rehearse");
    await page.getByRole("link", { name: "Go on", exact: true }).click();
    await expect(page.getByText("An order stops and asks at $10 or 2 h.")).toBeVisible();
    await inspect(page, "setup-learn");
    await page.getByRole("link", { name: "Write the first order" }).click();

    await press(page, "Preview TODO.md");
    await expect(page.getByText("Fix the footer")).toBeVisible();
    await inspect(page, "setup-order");
    await press(page, /^Import/);
    await expect(page.getByText("Added 2 orders")).toBeVisible();
    await page.getByLabel("Title").fill("Say hello");
    await press(page, "Add it as an autonomous order");
    await expect(page.getByText("If approved: build → npm test → review → merge")).toBeVisible();
    expect((await world.show("shop/say-hello")).state).toBe("open");
    await inspect(page, "setup-approve");
    await press(page, "Approve and run it now");
    await confirm(page);
    await page.getByRole("link", { name: "Watch its run" }).click();
    await expect(standing(page)).toContainText("merged, nothing to deploy.", { timeout: 120_000 });
  } finally {
    await model.close();
  }
  expect(readFileSync(join(shop, "hello.txt"), "utf8")).toBe("hello\n");
  expect((await world.json("projects")).map(({ name }) => name)).toEqual(["shop"]);
  expect(await world.states()).toEqual({
    "shop/say-hello": "done",
    "shop/add-a-feed": "open",
    "shop/fix-the-footer": "open",
  });
});

test("the demo opens from the first run, and ends with Chief", async ({ world, dashboard, page }) => {
  rmSync(world.home, { recursive: true });
  await dashboard.open("/projects");
  await inspect(page, "projects-empty");
  await page.getByRole("link", { name: "Choose a folder" }).click();
  await press(page, "Try the demo");
  await expect(page.getByText("This is a demo")).toBeVisible({ timeout: 150_000 });
  const { origin } = new URL(page.url());
  expect(origin).not.toBe(dashboard.server.url);
  expect(await world.json("projects")).toEqual([]);

  await dashboard.server.stop("SIGKILL");
  await expect
    .poll(() =>
      fetch(origin).then(
        () => "up",
        () => "down",
      ),
    )
    .toBe("down");
});
