import { expect, rowOf, test } from "./support/browser";

const numbered = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, n) => make(n)));

const descriptionOf = (n) =>
  `Job ${n}: the export skips rows whose address has no postcode. Keep those rows, and leave the column empty.\n\nAdd a test with one such row, and keep the order of the columns as it is.`;

test("the morning: 3 failures, 5 decisions and 41 orders in at most 55 inputs and one for what ships, without scrolling", async ({
  page,
  world,
  dashboard,
}) => {
  for (const name of ["shop", "blog", "infra"]) {
    world.project(name);
    await world.approved(name, { fails: {} });
  }
  world.configure({ undoWithin: "8s", dispatch: { rounds: 1 } });
  world.script({
    reviewer: ({ order }) => ({
      verdict: "object",
      findings: [{ severity: "high", text: `${order} loses the cart.` }],
    }),
  });
  await world.drain();
  const decision = (n) => ({
    art: "decision",
    title: `Renew domain ${n}?`,
    body: `Domain ${n} expires in May.`,
    options: "One year | Three years",
    recommend: "One year",
  });
  await world.orders(
    "infra",
    numbered(5, (n) => [`decide-${n}`, decision(n)]),
  );
  const ids = await world.orders(
    "shop",
    numbered(41, (n) => [`job-${n}`, { title: `Job number ${n}`, body: descriptionOf(n) }]),
  );

  await dashboard.open("/");
  await page.evaluate(() => {
    window.inputs = [];
    for (const type of ["keydown", "pointerdown", "wheel"])
      addEventListener(type, () => window.inputs.push(type), true);
  });
  const whole = { ratio: 1 };
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Eight things need you. Nothing");

  const card = page.getByRole("group", { name: /^Question/ });
  for (const name of ["shop", "blog", "infra"]) {
    await expect(card.getByText(`${name}/fails loses the cart.`)).toBeInViewport(whole);
    await expect(card).toBeInViewport(whole);
    await expect(card.getByRole("button").first()).toBeEnabled();
    await page.keyboard.press("3");
    await expect(page.getByRole("dialog").getByText("Lands it on main.")).toBeInViewport(whole);
    await expect(page.getByRole("button", { name: "Confirm" })).toBeEnabled();
    await page.keyboard.press("y");
  }
  for (let n = 0; n < 5; n++) {
    await expect(card.getByText(`Domain ${n} expires in May.`)).toBeInViewport(whole);
    await expect(card).toBeInViewport(whole);
    await expect(card.getByRole("button").first()).toBeEnabled();
    await page.keyboard.press("1");
  }
  await page.getByRole("link", { name: "Go through 41 orders" }).click();

  const keyFor = (n) => (n < 39 ? "dha"[n % 3] : "dh"[n - 39]);
  for (const [n, id] of ids.entries()) {
    const row = rowOf(page, id);
    await expect(row).toHaveAttribute("aria-current", "true");
    await expect(row.locator("[data-body]")).toHaveText(descriptionOf(n));
    await expect(row.locator("[data-body]")).toBeInViewport(whole);
    await expect(row.getByText("If approved: build")).toBeInViewport(whole);
    await page.keyboard.press(keyFor(n));
  }

  const marked = { a: "autonomous approved", h: "autonomous held", d: "dialog open" };
  const jobs = async () =>
    (await world.json("list")).filter(({ id }) => ids.includes(id)).map(({ art, state }) => `${art} ${state}`);
  await expect.poll(jobs).toEqual(ids.map((_, n) => marked[keyFor(n)]));
  const tally = await jobs();
  expect([marked.a, marked.h].map((mark) => tally.filter((each) => each === mark).length)).toEqual([13, 14]);
  await expect.poll(world.needs).toEqual([]);
  await expect.poll(world.states).toMatchObject({ "shop/fails": "done", "blog/fails": "done", "infra/fails": "done" });
  expect((await world.show("infra/decide-4")).next).toBe("Decided: One year");

  const inputs = await page.evaluate(() => window.inputs);
  test.info().annotations.push({ type: "inputs", description: String(inputs.length) });
  expect(inputs).not.toContain("wheel");
  expect(inputs.length).toBeGreaterThanOrEqual(49);
  expect(inputs.length).toBeLessThanOrEqual(55 + 3);
});
