import { expect, test } from "vitest";
import { clocked, world } from "@/e2e/support/night";
import { healthOnly, shop } from "@/e2e/support/shop";
import { loadWorld } from "@/lib/queue/world";
import { DAY, HOUR } from "@/lib/text/duration";
import { markDigest, readDigest } from "./digest";

function reader(w) {
  const { chief, setTime } = clocked(w, Date.now());
  const changes = (at = Date.now()) => {
    setTime(at);
    return readDigest(chief, loadWorld(chief)).projects.flatMap((project) => project.changes);
  };
  return { chief, changes, standings: () => changes().map(({ standing }) => standing) };
}

test("it calls live only what the last look supports, and a change is news again when that changes", async () => {
  const { w, web, first, main, serve, night } = await shop();
  await night({ a: {}, b: { deploy: "no" } });
  const { chief, changes, standings } = reader(w);
  expect(standings()).toEqual(["live and verified", "merged, not deployed; it ships with the next deploy"]);
  markDigest(chief, changes(), true);

  web.intercept = () => [503, "down"];
  await w.drain();
  expect(standings()).toEqual(Array(2).fill("merged; not known whether it is live"));
  web.intercept = undefined;
  serve(first);
  await w.drain();
  expect(changes()).toMatchObject([{ standing: "merged, no longer live", read: false }, { read: true }]);
  serve(main());
  await w.drain();
  expect(changes()).toMatchObject([
    { standing: "live and verified", read: true },
    { standing: "live and verified", read: false },
  ]);
});

test("a deploy that no probe can tell apart is unverified, and one that failed is not live", async () => {
  const unproven = await shop(healthOnly);
  await unproven.night({ a: {} });
  await unproven.w.chief("answer", (await unproven.w.needs())[0].id, "approve");
  await unproven.w.drain();
  expect(reader(unproven.w).standings()).toEqual(["deployed, unverified"]);

  const failed = await shop(() => ({ deploy: "false" }));
  await failed.night({ a: {} });
  expect(reader(failed.w).standings()).toEqual(["merged, not live yet"]);
});

test("it has the builder's first and last words, keeps what is unread, and lets go of what is read", async () => {
  const w = world();
  w.project("shop");
  w.script({
    builder: ({ write, slug, round }) => {
      write(`${slug}.txt`, `${round}`);
      return { status: "done", summary: `Round ${round} of ${slug}.` };
    },
    "reviewer a": ({ round }) =>
      round < 3 ? { verdict: "object", findings: [{ severity: "high", text: "Not yet." }] } : undefined,
    "reviewer never": () => process.exit(1),
  });
  await w.approved("shop", { a: {}, b: {}, never: {} });
  await w.drain();
  await w.chief("revert", "shop/b");
  const { chief, changes } = reader(w);
  expect(changes()).toMatchObject([
    { order: "shop/a", summaries: ["Round 1 of a.", "Round 3 of a."], standing: "merged", canRevert: true },
    { order: "shop/b", summaries: ["Round 1 of b."], standing: "reverted by shop/revert-b", canRevert: false },
    { order: "shop/revert-b", summaries: [] },
  ]);

  markDigest(chief, changes().slice(1), true);
  const later = Date.now() + 3 * DAY;
  expect(changes(later)).toMatchObject([{ order: "shop/a", read: false }]);
  markDigest(chief, changes(later), true);
  expect(changes(later)).toMatchObject([{ order: "shop/a", read: true }]);
  expect(changes(later + 2 * HOUR)).toEqual([]);
});
