import { once } from "node:events";
import { createServer, request } from "node:http";
import AxeBuilder from "@axe-core/playwright";
import { expect, PHONE, press, test } from "./support/browser";
import { PAGES, ROUTES } from "./support/pages";

/** One run that stopped at an objection, one that is done, and an order of each art, all holding `text`. */
async function furnish(world, text) {
  world.project(
    "shop",
    {},
    {
      "STATUS.md": `# Status\n\n${text}\n\n## Next\n\n- ${text}\n\n## Blockers\n\n- ${text}\n\n## Open questions\n\n- ${text}\n`,
    },
  );
  world.configure({ dispatch: { rounds: 1 } });
  world.script(
    {
      builder: ({ write, slug, vars }) => {
        write(`${slug}.html`, `${vars.text}\n`);
        console.log(vars.text);
        return { status: "done", summary: vars.text };
      },
      "reviewer stopped": ({ vars }) => ({
        verdict: "object",
        findings: [{ severity: "high", text: vars.text, file: "stopped.html", line: 1 }],
      }),
    },
    { text },
  );
  const said = { title: text, body: text };
  await world.approved("shop", { stopped: said, landed: said });
  await world.drain();
  await world.orders("shop", {
    open: { ...said, mood: text },
    held: said,
    talk: { ...said, art: "dialog" },
    decide: { ...said, art: "decision", options: `${text} | No`, recommend: text },
    waits: { ...said, after: "decide" },
  });
  await world.chief("hold", "shop/held");
  await world.chief("approve", "shop/waits");
  await world.chief("add", text, "--project", "shop", "--body", text);
}

/** Each page, then the states of Today and the queue that only a key brings up. */
async function tour(page, dashboard, look) {
  const stops = [
    ...[...PAGES, "/no-such-page"].map((path) => [path]),
    ["/", "j"],
    ["/", "?"],
    ...[["i"], ["Enter"], ["n"], ["H"], ["x"], ["ControlOrMeta+k"]].map((keys) => ["/queue?view=unmarked", ...keys]),
    ["/queue?art=dialog", "u"],
  ];
  for (const [path, ...keys] of stops) {
    await dashboard.open(path);
    await press(page, ...keys);
    await expect(page.getByRole("status").filter({ hasText: /^Loading/ })).toHaveCount(0);
    await look([path, ...keys].join(" "));
  }
}

for (const colorScheme of ["light", "dark"]) {
  test(`no page has a serious or critical axe finding in the ${colorScheme} theme`, async ({
    page,
    world,
    dashboard,
  }) => {
    await furnish(world, "Round the tax");
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await tour(page, dashboard, async (where) => {
      const { violations } = await new AxeBuilder({ page }).analyze();
      const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect
        .soft(
          grave.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
          where,
        )
        .toEqual([]);
    });
  });
}

test("no page is wider than a phone", async ({ page, world, dashboard }) => {
  await furnish(world, `Round the tax in ${"src/checkout".repeat(8)}`);
  await page.setViewportSize(PHONE);
  await tour(page, dashboard, async (where) => {
    const overflow = await page
      .locator("html, main, dialog")
      .evaluateAll((all) => Math.max(...all.map((each) => each.scrollWidth - each.clientWidth)));
    expect.soft(overflow, where).toBe(0);
  });
});

test("markup in anyone's text stays text on every page, and no request leaves Chief", async ({
  page,
  context,
  world,
  dashboard,
}) => {
  const calls = [];
  const outside = createServer((incoming, response) => {
    calls.push(incoming.url);
    response.end();
  }).listen(0, "127.0.0.1");
  await once(outside, "listening");
  try {
    const url = `http://127.0.0.1:${outside.address().port}`;
    await furnish(
      world,
      `planted <script>ran=1</script><img src="${url}/a" onerror="ran=1"> ![b](${url}/b) [c](javascript:ran=1)`,
    );
    const origins = new Set();
    const blocked = [];
    context.on("request", (sent) => origins.add(new URL(sent.url()).origin));
    // The policy is the second line: nothing should get far enough for it to object.
    page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && blocked.push(message.text()));
    const showing = [];
    await tour(page, dashboard, async (where) => {
      await page.locator("details").evaluateAll((all) => all.map((each) => each.setAttribute("open", "")));
      if ((await page.locator("main").innerText()).includes("planted")) showing.push(where);
      await expect.soft(page.locator(`img, main script, [onerror], [href^="javascript:" i]`), where).toHaveCount(0);
      expect.soft(await page.evaluate(() => "ran" in window), where).toBe(false);
    });
    expect(showing).toEqual(expect.arrayContaining(["/", "/queue", "/inbox", "/log", "/log/1", "/projects"]));
    expect({ calls, blocked, origins: [...origins] }).toEqual({
      calls: [],
      blocked: [],
      origins: [dashboard.server.url],
    });
  } finally {
    outside.close();
  }
});

test("every page and route is refused without the token, with a foreign Host, and a write with a foreign Origin", async ({
  dashboard,
}) => {
  const { url, token } = await dashboard.start();
  const statusOf = async (path, method, headers) => {
    // Not `fetch`, which will not send another Host.
    const sent = request(url + path, { method, headers, agent: false }).end();
    const [answer] = await once(sent, "response");
    sent.on("error", () => {}).destroy();
    return answer.statusCode;
  };
  const signedIn = { authorization: `Bearer ${token}` };
  expect(ROUTES).toContainEqual({ path: "/api/cron/dispatch", method: "POST" });
  expect(PAGES).toContain("/log/1");
  const pages = PAGES.flatMap((path) => ["GET", "POST"].map((method) => ({ path, method })));
  for (const { path, method } of [...pages, ...ROUTES]) {
    const where = `${method} ${path}`;
    expect(await statusOf(path, method, {}), where).toBe(401);
    expect(await statusOf(path, method, { ...signedIn, host: "other.example" }), where).toBe(403);
    if (method !== "GET")
      expect(await statusOf(path, method, { ...signedIn, origin: "http://127.0.0.1:1" }), where).toBe(403);
  }
});
