import { expect, test } from "vitest";
import { OBJECT, shop } from "./support/shop";

/** What the queue and the log say of an order. */
async function said(w, id) {
  const { next, evidence } = await w.show(id);
  const { outcome } = (await w.json("log")).find(({ order }) => order === id);
  expect(evidence.outcome).toBe(outcome);
  return `${outcome} | ${next.replace(/\b[0-9a-f]{7}\b/, "SHA")}`;
}

test("an order says that its revert is under way, has stopped, is done, and has been taken back", async () => {
  const { w, night } = await shop();
  await night({ a: {} });
  const answer = async (option) => {
    await w.chief("answer", (await w.needs())[0].id, option);
    await w.drain();
  };
  const crashing = { reviewer: () => process.exit(1) };

  w.script(crashing);
  await w.run(["revert", "shop/a"]);
  expect(await said(w, "shop/a")).toBe(
    "live and verified; revert under way in shop/revert-a | Landed as SHA: live and verified; revert under way in shop/revert-a.",
  );
  await w.chief("hold", "shop/revert-a");
  expect(await said(w, "shop/a")).toMatch(/^live and verified; shop\/revert-a was to revert it, and has stopped/);
  w.script();
  await w.chief("approve", "shop/revert-a");
  await w.drain();
  expect(await said(w, "shop/a")).toBe("reverted by shop/revert-a | Reverted by shop/revert-a.");

  w.script(crashing);
  await w.run(["revert", "shop/revert-a"]);
  expect(await said(w, "shop/a")).toMatch(/^reverted by shop\/revert-a; being brought back by shop\/revert-revert-a/);
  w.script();
  await answer("retry");
  expect(await said(w, "shop/a")).toBe("live and verified | Done as SHA: live and verified.");
});

test("an order whose revert is aborted reads as before", async () => {
  const { w, night } = await shop();
  await night({ a: {} });
  w.script({ reviewer: OBJECT });
  await w.run(["revert", "shop/a"]);
  await w.chief("drop", "shop/revert-a");
  expect(await said(w, "shop/a")).toBe("live and verified | Done as SHA: live and verified.");
});

test("an order that the owner brings back on main is not live until that has shipped", async () => {
  const { w, repo, night, serve, main } = await shop();
  await night({ a: {} });
  await w.chief("revert", "shop/a");
  const between = w.commit(repo, { "own.txt": "mine" });
  w.git(repo, "revert", "--no-edit", "HEAD~");
  const delivery = async () => {
    await w.drain();
    const { state, delivery } = await w.show("shop/a");
    return `${state} ${delivery}`;
  };
  expect(await delivery()).toBe("done ships-later");
  serve(between);
  expect(await delivery()).toBe("done ships-later");
  serve(main());
  expect(await delivery()).toBe("done verified");
});
