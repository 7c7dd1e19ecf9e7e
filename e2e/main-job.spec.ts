import { claudeModel, result, shell, steps } from "../test/model/claude";
import { confirm, expect, markOf, rowOf, test } from "./support/browser";

const REPOS = ["shop", "blog", "invoices", "docs-site", "infra", "newsletter", "habits", "csv-tool", "mcp", "api"];

test("from ten repos to a commit on main, built and reviewed by the real Claude Code", async ({
  page,
  world,
  dashboard,
}) => {
  const build = steps(shell("echo 'Hello, customer' > greeting.txt"), result({ status: "done", summary: "Greets." }));
  const model = await claudeModel((request) =>
    request.tools.includes("Bash") ? build(request) : result({ verdict: "pass", findings: [] }),
  );
  try {
    const [shop] = REPOS.map((name) => world.repo(name, { "CLAUDE.md": `The ${name} keeps prices in cents.\n` }));
    world.configure({
      builder: "claude",
      reviewer: "claude",
      agents: { claude: model.agent(world.dir) },
      projects: { shop: { check: "grep -q Hello greeting.txt" } },
    });
    await world.orders("shop", {
      banner: { title: "Add a banner" },
      greet: { title: "Greet the customer", art: "dialog", prio: "low", body: "Write greeting.txt." },
    });

    await dashboard.open("/queue");
    await expect(page.getByText("2 orders · 10 projects")).toBeVisible();
    const row = rowOf(page, "shop/greet");
    await row.getByText("Greet the customer").click();
    await row.getByRole("button", { name: "high" }).click();
    await row.getByRole("button", { name: "autonomous" }).click();
    await expect(page.getByRole("dialog")).toContainText("Write greeting.txt.");
    await page.getByRole("button", { name: "Make autonomous", exact: true }).click();
    await expect(row).toContainText(
      "If approved: build → grep -q Hello greeting.txt → review → merge · nothing is deployed",
    );
    await row.getByRole("button", { name: "Approve" }).click();
    await expect(markOf(page, "shop/greet")).toHaveAttribute("data-color", "green");
    await expect
      .poll(() => world.show("shop/greet"))
      .toMatchObject({ art: "autonomous", prio: "high", state: "approved" });

    await page.getByRole("button", { name: "Run now" }).click();
    await confirm(page);
    await expect(row).toContainText("Done as", { timeout: 150_000 });
    const { commit } = await world.show("shop/greet");
    expect(world.git(shop, "rev-parse", "main")).toBe(commit);
    expect(world.git(shop, "show", "main:greeting.txt")).toBe("Hello, customer");
    expect((await world.show("shop/banner")).state).toBe("open");
    for (const builds of [true, false]) {
      const request = model.requests.find(({ tools }) => tools.includes("Bash") === builds);
      expect(request.system + request.prompt).toContain("The shop keeps prices in cents.");
    }

    await page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name: "Night log" }).click();
    await expect(page.getByRole("main")).toContainText("Greet the customer");
    await expect(page.getByRole("main")).toContainText(commit.slice(0, 7));
  } finally {
    await model.close();
  }
});

test("the schedule starts a run with nobody clicking, and the open page shows it", async ({
  page,
  world,
  dashboard,
}) => {
  const shop = world.project("shop");
  world.configure({ dispatch: { window: "always", schedule: "*/2 * * * * *" } });
  await world.orders("shop", { greet: {} });
  await dashboard.open("/");
  await expect(page.getByRole("heading", { level: 1 })).toContainText(/Nothing (ran|has run)/);

  await world.chief("approve", "shop/greet");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Nothing needs you. 1 order was merged");
  expect(world.git(shop, "show", "main:greet.txt")).toContain("shop/greet");
});

test("a script asks for a cycle over HTTP and gets 202", async ({ world, dashboard }) => {
  world.project("shop");
  await world.approved("shop", { greet: {} });
  const { url, token } = await dashboard.start();
  const answer = await fetch(`${url}/api/cron/dispatch`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
  });
  expect(answer.status).toBe(202);
  await expect.poll(world.states).toEqual({ "shop/greet": "done" });
});
