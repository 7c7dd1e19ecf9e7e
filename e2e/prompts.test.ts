import { expect, test } from "vitest";
import { ROLES } from "@/lib/config/roles";
import { projectSchema } from "@/lib/config/schema";
import { describeAccess } from "@/lib/runner/builder-prompt";
import { CHECK } from "./support/designed";
import { shop } from "./support/shop";

// The files in prompts/ are what each role is sent. Read them whole after a change; `vitest -u` writes them anew.

test("each role's whole prompt is as in its snapshot", async () => {
  const settings = {
    setup: "echo installed",
    check: "test ! -e broken && echo 2 tests passed",
    commitCheck: "grep -q '^feat: '",
    briefing: "Prices are whole cents.",
    protect: ["db/schema.sql"],
  };
  const { w, repo, night } = await shop(() => settings, { "CLAUDE.md": "Never use floats.\n" });
  w.commit(repo, { "cart.txt": "cart\n" }, "feat(cart): add the cart");
  w.script({
    "builder rates": ({ write, round }) => {
      write("rates.txt", "19\n");
      const subject = round === 1 ? "Add rates" : "feat: add tax rates";
      return { status: "done", subject, summary: "The rates are in rates.txt.", caveats: ["Only Germany."] };
    },
    "builder tax": ({ write, round }) => {
      write("tax.txt", `round ${round}\n`);
      return { status: "done", subject: "feat: add tax", summary: "Adds tax.", ownerSteps: ["Set TAX_ID."] };
    },
    "reviewer tax": ({ round }) =>
      round === 1 ? { verdict: "object", findings: [{ severity: "high", text: "It rounds down." }] } : undefined,
  });
  await w.orders("shop", { vendor: { art: "decision", options: "Stripe | Adyen", body: "Who takes payments?" } });
  await night({
    rates: { body: "List the tax rates." },
    tax: { flow: "planned", after: "rates", body: "Add tax to the cart, rounded half up." },
    slow: { flow: "report", body: "Why is the build slow?" },
  });
  await w.chief("refine", ...(await w.orders("shop", { checkout: { art: "dialog", body: "Make checkout nicer." } })));
  w.project("wiki", { check: CHECK }, { "tests/old.sh": "true\n" });
  await w.approved("wiki", { links: { flow: "designed", body: "Keep links when a page is renamed." } });
  await w.drain();

  const promptOf = (role, slug, index = 0) =>
    w.calls(role).filter(({ order }) => !slug || order.endsWith(`/${slug}`))[index].prompt;
  const prompts = {
    ...Object.fromEntries(ROLES.map((role) => [role, promptOf(role)])),
    "builder-message": promptOf("builder", "rates", 1),
    "builder-planned-fix": promptOf("builder", "tax", 1),
    "builder-designed": promptOf("builder", "links"),
    "reviewer-again": promptOf("reviewer", "tax", 1),
  };
  for (const [name, prompt] of Object.entries(prompts)) {
    const stable = prompt
      .replaceAll(w.dir, "DIR")
      .replace(/\b[0-9a-f]{7,40}\b/g, "HASH")
      .replace(/^(Author|Date):.*/gm, "$1: …");
    await expect.soft(stable).toMatchFileSnapshot(`prompts/${name}.txt`);
  }
});

test("a sandboxed builder is told what it can reach", async () => {
  const settings = projectSchema.parse({
    env: { DATABASE_URL: "postgres://localhost:5432/test" },
    services: [{ run: "./scripts/test-db.sh", port: 5432 }],
    docs: ["nextjs.org"],
    network: ["api.stripe.com"],
    allowRead: ["/opt/fixtures"],
    allowWrite: ["/opt/cache"],
  });
  await expect(`${describeAccess(settings, true)}\n`).toMatchFileSnapshot("prompts/builder-sandbox.txt");
});
