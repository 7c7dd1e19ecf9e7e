import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Route } from "@playwright/test";
import Database from "better-sqlite3";
import { openHome } from "@/lib/home/paths";
import { confirm, expect, PHONE, press, rowOf, test } from "./support/browser";
import { inspect, standing } from "./support/inspect";

const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });
const undo = (page) => page.locator("[aria-keyshortcuts=U]");
const cardOn = (page) => page.getByRole("group", { name: /^Question/ });

/** A project that deploys, in a world where an action waits until `endWait`. */
function shop(world) {
  const [version, log] = [join(world.dir, "version"), join(world.dir, "deploys")];
  const repo = world.project("shop", {
    deploy: `echo $CHIEF_COMMIT | tee '${version}' >> '${log}'`,
    accept: [{ file: version, contains: "{commit}" }],
  });
  const main = () => world.git(repo, "rev-parse", "main");
  world.write(world.dir, { version: main() });
  world.configure({ undoWithin: "1h" });
  const sql = (text) => {
    const db = new Database(openHome(world.env).db);
    const statement = db.prepare(text);
    const result = statement.reader ? statement.pluck().all() : statement.run();
    db.close();
    return result;
  };
  return {
    repo,
    main,
    first: main(),
    deploys: () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []),
    actions: () => sql("select state from pending_actions order by id"),
    endWait: () => sql("update pending_actions set dueAt = 0"),
  };
}

async function atGateTwo(world) {
  const made = shop(world);
  await world.orders("shop", { a: { art: "dialog" } });
  await world.chief("run", "shop/a");
  return made;
}

async function withDecisions(world, titles) {
  const made = shop(world);
  const orders = Object.entries(titles).map(([slug, title]) => [
    slug,
    { art: "decision", title, options: "CSV | XML" },
  ]);
  await world.orders("shop", Object.fromEntries(orders));
  return made;
}

async function afterObjections(world, orders) {
  const made = shop(world);
  world.configure({ dispatch: { rounds: 1 } });
  world.script({
    reviewer: () => ({ verdict: "object", findings: [{ severity: "high", text: "It loses the cart." }] }),
  });
  await world.approved("shop", orders);
  await world.drain();
  return made;
}

test("no key, Cmd-K, double click or bare words accept the findings, and an undo gives the words back", async ({
  world,
  dashboard,
  page,
}) => {
  const { repo, deploys, actions } = await afterObjections(world, { a: {} });
  const refs = world.git(repo, "for-each-ref");
  await dashboard.open("/log/1");
  const accept = button(page, /^Accept these findings/);
  await expect(accept).toContainText("Lands it and deploys all of main.");
  const dialog = page.getByRole("dialog", { name: "Accept these findings and go on" });
  const slips = [
    async () => {
      for (let n = 0; n < 5; n++) await page.keyboard.down("3");
      await page.keyboard.up("3");
    },
    async () => {
      await press(page, "Control+k");
      await page.getByPlaceholder("Type a command…").fill("Accept");
      await press(page, "Enter");
    },
    () => accept.dblclick(),
  ];
  for (const slip of slips) {
    await slip();
    await expect(button(dialog, "Confirm")).toBeEnabled();
    await press(page, "Enter", "Enter", " ", "3", "Escape");
    await expect(dialog).toBeHidden();
  }
  const words = page.getByLabel("Your own words");
  await words.fill("No. Do not go on.");
  await press(page, "Enter");
  await expect(cardOn(page)).toContainText("Choose one of the options.");
  expect(actions()).toEqual([]);

  await press(page, "Escape", "3");
  await button(dialog, "Cancel").click();
  const { x, y } = await words.boundingBox();
  await page.mouse.move(x + 20, y + 15);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expect(words).not.toBeFocused();

  await press(page, "3");
  await expect(dialog).toContainText("No. Do not go on.");
  await expect(button(dialog, "Confirm")).toBeEnabled();
  await press(page, "y");
  await expect(accept).toBeDisabled();
  await press(page, "U");
  await expect(accept).toBeEnabled();
  await expect(words).toHaveValue("No. Do not go on.");
  expect([actions(), world.git(repo, "for-each-ref"), deploys()]).toEqual([["undone"], refs, []]);
});

test("an undo that is pressed before the confirmation has arrived still counts", async ({ world, dashboard, page }) => {
  const { actions } = await atGateTwo(world);
  await dashboard.open("/log/1");
  await button(page, /^Land/).click();
  await expect(button(page, "Confirm")).toBeEnabled();
  const held: Route[] = [];
  await page.route("**/api/actions", (route) => void held.push(route));
  await press(page, "y", "U");
  await expect.poll(() => held.length).toBe(1);
  await held[0].continue();
  await expect.poll(actions).toEqual(["undone"]);
  await expect(button(page, /^Land/)).toBeEnabled();
});

test("a second click or key does not answer the next question, and an undone one comes back with its words", async ({
  world,
  dashboard,
  page,
}) => {
  const { actions } = await withDecisions(world, { a: "First?", b: "Second?", c: "Third?" });
  await dashboard.open("/");
  await page.getByLabel("Your own words").fill("With a header");
  await button(page, "XML").click();
  await expect(cardOn(page)).toContainText("Second?");
  await expect(button(page, "XML")).toBeEnabled();
  await button(page, "XML").dispatchEvent("click", { detail: 2 });

  // The key comes the moment that the next question is on screen.
  await page.evaluate(() => {
    const watcher = new MutationObserver(() => {
      if (!document.querySelector("h3")?.textContent.includes("Third?")) return;
      watcher.disconnect();
      setTimeout(() => document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "1", bubbles: true })));
    });
    watcher.observe(document.body, { childList: true, subtree: true });
  });
  await press(page, "1");
  await expect(cardOn(page)).toContainText("Third?");
  await expect(button(page, "XML")).toBeEnabled();
  await expect(undo(page)).toHaveCount(2);
  await inspect(page, "undo-today");

  await page.getByRole("listitem").filter({ hasText: "XML · shop/a" }).getByRole("button").click();
  await expect(cardOn(page)).toContainText("First?");
  await expect(page.getByLabel("Your own words")).toHaveValue("With a header");
  expect(actions()).toEqual(["undone", "pending"]);
});

test("the rest of a sentence does not answer the next question when its field closes", async ({
  world,
  dashboard,
  page,
}) => {
  const { actions } = await withDecisions(world, { a: "First?", b: "Second?" });
  await dashboard.open("/");
  await page.getByLabel("Your own words").pressSequentially("Take");
  const [{ id, options }] = await world.needs();
  await world.chief("answer", id, options[0].key);
  await expect(cardOn(page)).toContainText("Second?");
  await expect(button(page, "XML")).toBeEnabled();
  await page.keyboard.type("1 of them");
  await expect(page.getByText("The field closed while you were typing.")).toBeVisible();
  await expect(page.getByRole("list", { name: "Unsent" })).toContainText(/Typed after a field had closed.*1 of them/);
  await inspect(page, "stray-typing");
  await press(page, "Escape", "2");
  await expect(page.getByRole("listitem").filter({ hasText: "XML · shop/b" })).toBeVisible();
  expect(actions()).toEqual(["pending"]);
});

test("a note from the queue asks first if the gate has opened, and can be undone", async ({
  world,
  dashboard,
  page,
}) => {
  const { actions } = shop(world);
  await world.orders("shop", { a: { art: "dialog" } });
  world.script({ reviewer: ({ pauseAt }) => pauseAt("review") });
  await dashboard.open("/queue");
  const running = world.start(["run", "shop/a"]);
  await world.reached("review");
  await expect(rowOf(page, "shop/a")).toContainText("Running: review.");
  await press(page, "m");
  await page.getByLabel("Your note").fill("Mind the footer");
  world.letGo("review");
  await running;
  await button(page, "Send the note").click();
  await expect(page.getByRole("dialog")).toContainText(/Mind the footer.*Spends up to \$10/);
  await inspect(page, "confirm-note");
  await confirm(page);
  await undo(page).click();
  await expect.poll(actions).toEqual(["undone"]);
  await dashboard.open("/log/1");
  await expect(page.getByLabel("A note to this run")).toHaveValue("Mind the footer");
  expect(world.calls("builder")).toHaveLength(1);
});

test("Land says what goes out, waits in every tab and through a kill, and ships once", async ({
  world,
  dashboard,
  page,
  context,
}) => {
  const { repo, main, deploys, endWait } = await atGateTwo(world);
  await world.drain();
  world.commit(repo, { "mine.txt": "mine" }, "Half a feature");
  const other = await context.newPage();
  await dashboard.open("/queue", other);
  await dashboard.open("/log/1");
  await expect(page.getByRole("region", { name: "Gate two" })).toContainText("Lands it and deploys all of main.");
  await button(page, /^Land/).click();
  await expect(page.getByRole("dialog")).toContainText(/1 other unreleased commit of shop goes out.*Half a feature/);
  await expect(button(page, "Confirm")).toBeEnabled();
  await inspect(page, "confirm-land");
  await page.setViewportSize(PHONE);
  await button(page, "Confirm").dblclick();
  await expect(undo(page)).toBeInViewport({ ratio: 1 });
  await page.close();
  await expect(undo(other)).toBeVisible();

  const { pid } = dashboard.server;
  const children = execFileSync("pgrep", ["-P", String(pid)], { encoding: "utf8" });
  process.kill(pid, "SIGSTOP");
  for (const child of children.trim().split("\n")) process.kill(Number(child), "SIGKILL");
  await dashboard.server.stop("SIGKILL");
  await dashboard.start();
  await dashboard.open("/log/1", other);
  await expect(undo(other)).toBeVisible();
  await expect(standing(other)).toContainText("you have answered, and can still undo that.");
  await expect(other.getByRole("main")).not.toContainText(/needs you|asks you/i);
  await inspect(other, "undo-land");
  expect(deploys()).toEqual([]);
  endWait();
  await expect(standing(other)).toContainText("live and verified.");
  await expect(undo(other)).toBeHidden();
  expect(deploys()).toEqual([main()]);

  world.commit(repo, { "mine.txt": "more" }, "The other half");
  await button(other, "Revert…").click();
  await expect(other.getByRole("dialog")).toContainText(/deploys all of main.*1 other unreleased.*The other half/);
  await expect(other.getByRole("dialog")).toContainText("It takes no later commit along without asking you.");
  await inspect(other, "confirm-revert");
  await confirm(other);
  await undo(other).click();
  await expect(other.getByText("Undone.")).toBeVisible();
  expect(await world.states()).toEqual({ "shop/a": "done" });
});

test("after Land, both Stop and a withdrawal have gate two ask again", async ({ world, dashboard, page }) => {
  const { main, first, deploys, endWait } = await atGateTwo(world);
  await dashboard.open("/log/1");
  const confirmed = async (name) => {
    await button(page, name).click();
    await confirm(page);
    await expect(undo(page)).toBeVisible();
  };
  const carriedOut = async (name) => {
    await confirmed(name);
    endWait();
    await expect(undo(page)).toBeHidden();
  };
  await confirmed(/^Land/);
  await button(page, "Stop").click();
  await expect(page.getByText("shop/a was held.")).toBeVisible();
  await button(page, "Dismiss").click();
  await carriedOut("Go on…");
  await expect(button(page, /^Land/)).toBeEnabled();

  for (const way of ["Stop", "Withdraw approval"]) {
    // The pause keeps the approved change from landing.
    await world.chief("pause");
    await carriedOut(/^Land/);
    await expect(button(page, "Withdraw approval")).toBeVisible();
    await button(page, way).click();
    await expect(button(page, "Withdraw approval")).toBeHidden();
    await world.chief("resume");
    if (way === "Stop") await carriedOut("Go on…");
    await expect(button(page, /^Land/)).toBeEnabled();
  }
  expect([main(), deploys()]).toEqual([first, []]);
});

test("the approval of a plan is withdrawn while it is being built", async ({ world, dashboard, page }) => {
  world.project("shop");
  world.script({
    builder: ({ write, pauseAt, round }) => write("a.txt", "half") ?? (round === 1 ? pauseAt("building") : undefined),
  });
  await world.orders("shop", { a: { art: "dialog", flow: "planned" } });
  await world.chief("run", "shop/a");
  await dashboard.open("/log/1");
  await button(page, /^Approve/).click();
  await confirm(page);
  await world.reached("building");
  const withdrawals = [];
  page.on("request", (request) => request.url().endsWith("/withdraw") && withdrawals.push(request));
  await button(page, "Withdraw approval").dblclick();
  await expect(page.getByRole("region", { name: "Gate one" })).toContainText("the edits so far are on chief/a");
  expect(withdrawals).toHaveLength(1);
  await expect(button(page, "Withdraw approval")).toBeHidden();
  await inspect(page, "plan-withdrawn");
  await button(page, /^Approve/).click();
  await confirm(page);
  await expect(button(page, /^Land/)).toBeEnabled();
  await expect(button(page, "Withdraw approval of the plan")).toBeVisible();
});

test("Land on Today waits for unsent comments, a note and words, and keeps the edited message", async ({
  world,
  dashboard,
  page,
}) => {
  const repo = world.project("shop");
  await world.orders("shop", { a: { art: "dialog" } });
  world.script({
    builder: async ({ write, round, pauseAt }) => {
      write("a.txt", `Round ${round}\n`);
      if (round === 1) await pauseAt("building");
    },
  });
  await dashboard.start();
  const running = world.start(["run", "shop/a"]);
  await world.reached("building");
  await dashboard.open("/log/1");
  await page.getByLabel("A note to this run").fill("Mind the footer");
  world.letGo("building");
  await running;
  const land = button(page, /Land \w{7}/);
  await expect(land).toBeDisabled();
  await page.getByRole("button", { name: "Comment on line 1 of a.txt" }).click();
  await page.keyboard.type("Rename it");
  await page.getByLabel("Commit message").fill("My own words");

  await page.getByRole("link", { name: /^Today/ }).click();
  await expect(cardOn(page)).toContainText("Not sent yet: 1 line comment and your note.");
  await expect(land).toBeDisabled();
  await button(page, /^Ask for changes/).click();
  await confirm(page);
  await expect.poll(() => world.calls("builder")[1]?.prompt).toMatch(/Mind the footer[\s\S]*Rename it/);

  // The answered question has a Land too, until the page hears of the answer.
  await expect(cardOn(page)).toHaveAccessibleName("Question 2");
  await expect(land).toBeEnabled();
  await page.getByLabel("Your own words").fill("Shorter");
  await expect(land).toBeDisabled();
  await page.getByLabel("Your own words").fill("");
  await land.click();
  await expect(page.getByRole("dialog")).toContainText("Commit message: My own words");
  await confirm(page);
  await expect.poll(() => world.git(repo, "log", "--format=%s", "main")).toBe("My own words\nStart");
});

test("the header's Retry sends the typed words, and does not say that a conflict is resolved", async ({
  world,
  dashboard,
  page,
}) => {
  const { repo } = await atGateTwo(world);
  world.configure({ undoWithin: "0s" });
  world.commit(repo, { "a.txt": "mine\n" });
  await world.chief("answer", (await world.needs())[0].id, "approve");
  await world.drain();
  await dashboard.open("/log/1");
  await expect(cardOn(page)).toContainText("I have resolved it");
  await page.getByLabel("Your own words").fill("Keep my line");
  await button(page, "Retry").click();
  await confirm(page);
  const answers = async () => (await world.show("shop/a")).history.flatMap(({ data }) => data.answer ?? []);
  await expect.poll(answers).toEqual([expect.stringMatching(/^Land/), "Retry: Keep my line"]);
});

test("Start, Run now and Resume say what they take up, and start nothing once undone", async ({
  world,
  dashboard,
  page,
}) => {
  const { actions } = await atGateTwo(world);
  await world.approved("shop", { b: { prio: "high" } });
  await dashboard.open("/queue");
  const undone = async (text) => {
    await expect(page.getByRole("dialog")).toContainText(text);
    await confirm(page);
    await undo(page).click();
    await expect(undo(page)).toBeHidden();
  };
  await press(page, "s");
  await undone(/Do b\..*Spends up to \$10. If all passes, lands it and deploys/);
  await button(page, "Run now").click();
  await undone("Takes up shop/b. Spends up to $10");
  await world.chief("pause");
  await world.chief("answer", (await world.needs())[0].id, "approve");
  await button(page, "Resume").click();
  await undone("Takes up shop/a. Lands it and deploys all of main.");
  expect([actions(), await world.states()]).toEqual([
    ["undone", "undone", "undone"],
    { "shop/a": "waiting", "shop/b": "approved" },
  ]);
});
