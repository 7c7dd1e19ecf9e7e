import { confirm, expect, test } from "./support/browser";
import { designedShop, PUBLISHED } from "./support/designed";

test("a designed order runs to the audit's cap, and after a ruling and a restart to main", async ({
  world,
  dashboard,
  page,
}) => {
  test.slow();
  const repo = designedShop(world);
  world.script(PUBLISHED);
  await world.approved("shop", { a: { flow: "designed" } });
  await dashboard.open("/queue");
  await expect(page.getByText("· at most 12 h, $80")).toBeVisible();
  await dashboard.server.stop();
  await world.drain();
  await dashboard.start();
  await dashboard.open("/log/1");

  const gate = page.getByRole("region", { name: "Gate one" });
  await expect(gate).toContainText("Findings by round: 23 → 14 → 12 → 13 → 9.");
  const requirements = page.getByRole("list", { name: "Requirements" }).getByRole("listitem");
  await expect(requirements).toHaveText(["a.txt exists.", "It is the draft of round 5.revised"]);
  await expect(gate).toContainText("Removed: Rejected: 5 files.");
  await gate.getByRole("button", { name: "1", exact: true }).click();
  await expect(gate.getByRole("region", { name: "Audit" }).getByRole("listitem")).toHaveCount(23);
  await gate.getByRole("button", { name: "Accept the rest and build" }).click();
  // It stops before the builder's second round, as a laptop does that is closed.
  world.script({
    ...PUBLISHED,
    builder: async ({ round, write, pauseAt }) => (round === 2 ? pauseAt("second") : write("a.txt", `${round}`)),
  });
  await confirm(page);
  await world.reached("second");
  await dashboard.server.stop();
  await dashboard.start();
  await dashboard.open("/log/1");

  await expect(page.getByRole("status", { name: "Run status" })).toContainText("merged, nothing to deploy", {
    timeout: 60_000,
  });
  const flow = page.getByRole("list", { name: "Flow" });
  await expect(flow).toContainText("23 → 14 → 12 → 13 → 9");
  await expect(flow).toContainText("8 → 3 → 0");
  await expect(requirements).toContainText(["The tester names: tests/a.sh", "The tester names no test for this."]);
  for (const role of ["tester", "builder", "reviewer", "security-reviewer"])
    expect(world.calls(role).at(-1).prompt).toMatch(/<accepted-findings>.*Gap 5\.9/s);
  expect([world.git(repo, "log", "--format=%s"), await world.needs()]).toEqual(["A\nStart", []]);
});

test("comments on a requirement and a finding reach the designer, and hold the approval until then", async ({
  world,
  dashboard,
  page,
}) => {
  designedShop(world);
  world.script({
    "design-critic": () => ({
      verdict: "pass",
      findings: [{ severity: "low", layer: "design", text: "The name is short." }],
    }),
  });
  await world.orders("shop", { a: { art: "dialog", flow: "designed" } });
  await world.chief("run", "shop/a");
  await dashboard.open("/log/1");

  for (const [part, text] of [
    ["requirement", "And it is not empty"],
    ["finding", "Lengthen it"],
  ]) {
    await page.getByRole("button", { name: `Comment on ${part} 1` }).click();
    await page.getByLabel(`Your comment on ${part}:1`).fill(text);
  }
  await expect(page.getByRole("button", { name: "Approve the design" })).toBeDisabled();
  await page.getByRole("button", { name: "Ask for changes" }).click();
  await confirm(page);
  await expect(page.getByRole("button", { name: "2", exact: true })).toBeVisible();
  expect(world.calls("designer")[1].prompt).toMatch(
    /> a\.txt exists\.\nAnd it is not empty.*> The name is short\.\nLengthen it/s,
  );
});
