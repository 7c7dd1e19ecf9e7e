import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/browser";
import { inspect } from "./support/inspect";

test("the run's page and the rehearsal fold away what was loaded, and what was left out and why", async ({
  world,
  dashboard,
  page,
}) => {
  world.project("shop", {}, { "CLAUDE.md": "Never use floats. @~/<b>notes.md\n", "api/AGENTS.md": "Version it.\n" });
  world.write(world.user, {
    "<b>notes.md": "Private.",
    ".claude/skills/seed/SKILL.md": "---\ndescription: Seeds\nhooks: {}\n---\nSeed it.\n",
  });
  await world.approved("shop", { a: {} });
  await world.drain();
  await world.run(["doctor", "--rehearse", "shop"]);

  for (const [name, path] of Object.entries({
    run: `/log/${(await world.show("shop/a")).run}`,
    rehearsal: "/projects",
  })) {
    await dashboard.open(path);
    const list = page.getByRole("group", { name: "Your set-up", exact: true });
    await expect(list).toBeHidden();
    await page.getByText("Your set-up: 3 loaded, 2 left out").click();
    await expect(list).toContainText("Left out: ~/<b>notes.mdA repo's file cannot bring in one from outside the repo.");
    await expect(list).toContainText("skill seed");
    await inspect(page, `owner-setup-${name}`);
  }
});

test("Settings names MCP servers, and takes the docs hosts that the repo suggests", async ({
  world,
  dashboard,
  page,
}) => {
  world.project("shop", {}, { "package.json": JSON.stringify({ dependencies: { next: "16", "next-auth": "5" } }) });
  const config = () => readFileSync(join(world.home, "config.yaml"), "utf8");
  const save = () => page.getByRole("button", { name: "Save", exact: true }).click();
  await dashboard.open("/settings");
  await page.getByText("Not in use: MCP servers").click();
  await page.getByLabel("MCP servers for Claude Code").fill("linear");
  await save();
  await expect.poll(config).toMatch(/claude:\s+mcp:\W+linear/);
  await inspect(page, "owner-setup-mcp");
  await page.getByLabel("MCP servers for Claude Code").fill("");
  await save();
  await expect.poll(config).not.toContain("linear");
  await page.getByLabel("Your variables that Gemini CLI gets").fill("GEMINI_API_KEY");
  await page.getByRole("combobox", { name: "Reviewer" }).selectOption("gemini");
  await save();
  await expect.poll(config).toMatch(/gemini:\s+passEnv:\W+GEMINI_API_KEY/);
  expect(config()).toContain("reviewer: gemini");
  await inspect(page, "owner-setup-gemini");

  await dashboard.open("/settings?project=shop");
  await page.getByText("Not in use: documentation hosts").click();
  await page.getByLabel("Documentation that agents may read").fill("nextjs.org/docs");
  await save();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("expected a host without a path");
  await page.getByLabel("Documentation that agents may read").fill("");
  await page.getByRole("button", { name: "Use nextjs.org, as the repo suggests" }).click();
  await save();
  await expect.poll(config).toMatch(/docs:\W+nextjs.org/);
  await inspect(page, "owner-setup-docs");
});

test("set-up offers the docs hosts of a repo's dependencies", async ({ world, dashboard, page }) => {
  world.project("shop", {}, { "requirements.txt": "Django==5.1\nflask-cors\n" });
  await dashboard.open("/settings/start?step=repos");
  await page.getByLabel("Let agents read the documentation").check();
  await inspect(page, "owner-setup-offer");
  await page.getByRole("button", { name: "Confirm and go on" }).click();
  await expect
    .poll(() => readFileSync(join(world.home, "config.yaml"), "utf8"))
    .toMatch(/docs:\W+docs.djangoproject.com/);
});
