import { existsSync } from "node:fs";
import { join } from "node:path";
import { claudeModel, result, shell, steps } from "../test/model/claude";
import { confirm, expect, reload, test } from "./support/browser";
import { expectInert, HOSTILE, inspect, standing } from "./support/inspect";
import { withRemote } from "./support/remote";
import { isAlive } from "./support/world";

const stage = (page, tone) => page.getByRole("list", { name: "Stages" }).locator(`> [data-tone=${tone}]`);
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

test("a live run shows its transcript, takes a note, stops, goes on and is reverted", async ({
  world,
  dashboard,
  page,
}) => {
  const repo = world.project("shop");
  world.script({
    "builder feed": async ({ write, round, pauseAt }) => {
      write("feed.xml", "<feed/>\n");
      if (round > 1) return;
      console.log("Reading the templates");
      await pauseAt("first");
      console.log("Writing the feed");
      await pauseAt("second");
    },
  });
  await world.approved("shop", { feed: { title: "Add a feed", budget: "7" } });
  await dashboard.open("/log");
  await expect(page.getByText("Nothing has run yet.")).toBeVisible();
  await inspect(page, "log-empty");
  await press(page, "Run now");
  await confirm(page);
  await page.getByRole("list", { name: "Runs", exact: true }).getByRole("link").click();

  const transcript = page.getByRole("group", { name: "Transcript" });
  await expect(transcript).toContainText("Reading the templates");
  await expect(transcript).not.toContainText("Writing the feed");
  world.letGo("first");
  await expect(transcript).toContainText("Writing the feed");
  await expect(page.locator("[aria-current=step]")).toContainText("build");
  await page.getByLabel("A note to this run").fill("Use Atom.");
  await reload(page);
  await expect(page.getByLabel("A note to this run")).toHaveValue("Use Atom.");
  await press(page, "Send the note");
  await expect(page.getByRole("list", { name: "Stages" })).toContainText("Use Atom.");
  await inspect(page, "run-live");

  const agent = await world.reached("second");
  await press(page, "Stop");
  await expect(standing(page)).toContainText("stopped at build.");
  expect(isAlive(agent)).toBe(false);
  expect((await world.show("shop/feed")).state).toBe("held");
  await expect(page.getByRole("group", { name: "feed.xml" })).toContainText("<feed/>");
  await expect(page.getByText("Next actions")).toBeVisible();
  await inspect(page, "run-stopped");

  await press(page, "Go on…");
  await expect(page.getByRole("dialog")).toContainText("budget: 7");
  await press(page, "Approve and go on now");
  await expect(standing(page)).toContainText("merged, nothing to deploy.");
  expect(world.calls("builder").at(-1).prompt).toContain("Use Atom.");
  expect(world.git(repo, "branch", "--list", "chief/feed")).toBe("");
  await reload(page);
  await expect(page.getByRole("group", { name: "feed.xml" })).toContainText("<feed/>");
  await expect(page.getByText("cost unknown").first()).toBeVisible();

  await press(page, "Revert…");
  await inspect(page, "run-revert");
  await press(page, "Start the revert");
  await expect(standing(page)).toContainText("reverted by shop/revert-feed.");
  await dashboard.open("/log/2");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText('Revert "Add a feed"');
  await expect(standing(page)).toContainText("merged, nothing to deploy.");
  expect(existsSync(join(repo, "feed.xml"))).toBe(false);
  await dashboard.open("/log/1");
  await expect(standing(page)).toContainText("reverted by shop/revert-feed.");
  await expect(page.getByRole("button", { name: "Revert…" })).toHaveCount(0);
});

test("pass, objection and crash look different, and a crash is retried", async ({ world, dashboard, page }) => {
  for (const name of ["blog", "docs", "shop"]) world.project(name);
  world.script({
    "reviewer crashes": ({ round }) => (round <= 2 ? process.exit(1) : undefined),
    "reviewer objects": () => ({
      verdict: "object",
      findings: [{ severity: "high", text: "It leaks the key.", file: "objects.txt", line: 1 }],
    }),
  });
  await world.approved("blog", { passes: {} });
  await world.approved("docs", { objects: {} });
  await world.approved("shop", { crashes: {} });
  await world.drain();

  await dashboard.open("/log");
  const bars = page.getByRole("list", { name: "Runs by project" });
  const shapeOf = (tone) =>
    bars
      .locator(`[data-tone=${tone}]`)
      .evaluate((bar) => `${bar.offsetHeight} ${getComputedStyle(bar).backgroundImage}`);
  expect(new Set(await Promise.all(["pass", "objection", "crash"].map(shapeOf))).size).toBe(3);
  await inspect(page, "log-signals");

  await bars.locator("[data-tone=objection]").click();
  await expect(stage(page, "objection").last()).toContainText("review objection");
  await expect(stage(page, "crash")).toHaveCount(0);
  await expect(page.locator("tr:has-text('docs/objects 3') + tr")).toContainText("It leaks the key.");
  await inspect(page, "run-objection");

  await page.goBack();
  await bars.locator("[data-tone=crash]").click();
  await expect(stage(page, "crash").last()).toContainText("review crash");
  await expect(stage(page, "objection")).toHaveCount(0);
  await inspect(page, "run-crash");
  await press(page, "Retry");
  await confirm(page);
  await expect(standing(page)).toContainText("merged, nothing to deploy.");
  expect((await world.show("shop/crashes")).state).toBe("done");
});

test("a deployed run carries its evidence, and hostile text in it stays text", async ({ world, dashboard, page }) => {
  const version = join(world.dir, "version");
  const repo = world.project("shop", {
    check: "echo 12 tests passed",
    deploy: `echo uploading && echo $CHIEF_COMMIT > '${version}'`,
    accept: [{ file: version, contains: "{commit}" }],
  });
  world.write(world.dir, { version: world.git(repo, "rev-parse", "main") });
  world.script(
    {
      builder: ({ write, vars }) => {
        write('<img src=x> "page".html', `${vars.HOSTILE}\n`);
        write("huge.txt", "line\n".repeat(6000));
        const said = (content) => console.log(JSON.stringify({ type: "assistant", message: { content } }));
        said([{ type: "text", text: `I **wrote** ${vars.HOSTILE}` }]);
        console.log(vars.HOSTILE);
        return { status: "done", summary: vars.HOSTILE, costUsd: 0.42 };
      },
      reviewer: ({ vars }) => ({ verdict: "pass", findings: [{ severity: "low", text: vars.HOSTILE }] }),
    },
    { HOSTILE },
  );
  await world.approved("shop", { page: { body: HOSTILE } });
  await world.drain();
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));

  await dashboard.open("/log/1");
  await expect(standing(page)).toContainText("live and verified.");
  const evidence = page.locator("section", { has: page.getByRole("heading", { name: "Evidence" }) });
  for (const text of [
    world.git(repo, "rev-parse", "main"),
    "12 tests passed",
    "uploading",
    /version passed at \d\d:\d\d: /,
  ])
    await expect(evidence).toContainText(text);
  await expect(page.getByText("cost $0.42 + unknown")).toBeVisible();
  await expect(page.getByRole("group", { name: '<img src=x> "page".html' })).toContainText(HOSTILE);
  await expect(page.getByRole("group", { name: "Transcript" })).toContainText(HOSTILE);
  await expect(page.getByRole("group", { name: "Transcript" }).locator("strong")).toHaveText("wrote");
  await inspect(page, "run-done");
  await expectInert(page);
  expect(requests.filter((url) => !url.startsWith(dashboard.server.url))).toEqual([]);

  await press(page, "Show this file's diff");
  await expect(page.getByText("Cut short")).toBeVisible();
  await dashboard.open("/log/99");
  await expect(page.getByText("There is nothing at this address.")).toBeVisible();
});

test("Claude Code's stream reads as commands and their results", async ({ world, dashboard, page }) => {
  const model = await claudeModel(
    steps(shell("echo hi > a.txt && echo wrote it"), shell("ls missing"), result({ status: "done" })),
  );
  try {
    world.configure({ builder: "claude", agents: { claude: model.agent(world.dir) } });
    world.project("shop");
    await world.approved("shop", { greet: {} });
    await world.drain();
  } finally {
    await model.close();
  }
  await dashboard.open("/log/1");
  const transcript = page.getByRole("group", { name: "Transcript" });
  await expect(transcript).toContainText("echo hi > a.txt");
  await expect(transcript.getByText("No such file")).toBeVisible();
  await expect(transcript).not.toContainText("tool_use");
  await inspect(page, "run-claude");
});

test("a failed deploy shows its output and the rollback, and the project claims no more", async ({
  world,
  dashboard,
  page,
}) => {
  const version = join(world.dir, "version");
  const repo = world.project("shop", {
    deploy: "echo the host said no && exit 1",
    rollback: "echo going back",
    accept: [{ file: version, contains: "{commit}" }],
  });
  const live = world.git(repo, "rev-parse", "main");
  world.write(world.dir, { version: live });
  await world.approved("shop", { feed: {} });
  await world.drain();

  await dashboard.open("/log/1");
  await expect(page.getByRole("group", { name: "What the deploy printed" })).toContainText("the host said no");
  await expect(page.getByRole("group", { name: "What the rollback printed" })).toContainText("going back");
  await expect(standing(page)).toContainText("needs you");
  await inspect(page, "run-rollback");
  await dashboard.open("/log/release/1");
  await expect(page.getByRole("list", { name: "Flow" }).locator("[data-tone=objection]")).toContainText(
    /deploy.*failed/,
  );
  await dashboard.open("/projects");
  await expect(page.getByText(`A probe says that ${live.slice(0, 7)} is live`)).toBeVisible();
  await expect(page.getByText("1 commit merged, not live")).toBeVisible();
});

test("the retry button of a failed push says that it pushes", async ({ world, dashboard, page }) => {
  const version = join(world.dir, "version");
  const repo = world.project("shop", { push: true, accept: [{ file: version, contains: "{commit}" }] });
  const { remote } = withRemote(world, repo);
  world.write(world.dir, { version: world.git(repo, "rev-parse", "main") });
  world.write(remote, { "hooks/pre-receive": "#!/bin/sh\nexit 1\n" });
  await world.approved("shop", { feed: {} });
  await world.drain();

  await dashboard.open("/log/1");
  await expect(page.getByRole("button", { name: "Push again", exact: true })).toBeVisible();
  await expect(page.getByRole("button", { name: "Retry", exact: true })).toBeHidden();
});
