import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readToday } from "@/lib/views/today";
import { clocked } from "./support/night";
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

test("a deploy by hand that goes back across a revert shows on the order", async () => {
  const { w, night, serve, main } = await shop();
  const saidWith = async (commit) => {
    serve(commit);
    await w.drain();
    return (await said(w, "shop/a")).split(" | ")[0];
  };
  await night({ a: {} });
  const withIt = main();
  await w.chief("revert", "shop/a");
  const without = main();
  expect(await saidWith(withIt)).toBe(
    "reverted by shop/revert-a; production no longer has that revert, so this change may be live",
  );
  expect(await saidWith(without)).toBe("reverted by shop/revert-a");

  await w.chief("revert", "shop/revert-a");
  expect(await saidWith(without)).toBe("merged, no longer live");
  expect(await saidWith(withIt)).toBe("live and verified");
  expect(await saidWith(without)).toBe("merged, no longer live");
  expect(await saidWith(main())).toBe("live and verified");
});

test("an order that the owner has reverted is live again once production goes back to it", async () => {
  const { w, repo, night, serve, main, first } = await shop();
  await night({ a: {} });
  const withIt = main();
  w.git(repo, "revert", "--no-edit", "HEAD");
  const isLive = [];
  for (const commit of [main(), first, withIt, main()]) {
    serve(commit);
    await w.drain();
    isLive.push((await said(w, "shop/a")).includes("still live"));
  }
  expect(isLive).toEqual([false, false, true, false]);
});

test("an order is still live when its revert fails to deploy, and is not once that has gone out with another", async () => {
  const { w, night } = await shop((web, { dir }) => ({ deploy: `test ! -e '${dir}/fail' && ${web.publish}` }));
  await night({ a: {} });
  w.write(w.dir, { fail: "" });
  await w.run(["revert", "shop/a"]);
  const { digest } = readToday(clocked(w, Date.now()).chief);
  expect(digest.projects[0].changes[0].standing).toBe("live and verified; revert under way in shop/revert-a");

  await w.chief("drop", "shop/revert-a");
  const dropped = "shop/revert-a took it out of main, and was dropped";
  expect(await said(w, "shop/a")).toContain(`live and verified; ${dropped} |`);
  rmSync(join(w.dir, "fail"));
  await w.chief("answer", (await w.needs())[0].id, "defer");
  await night({ b: {} });
  await w.chief("answer", (await w.needs())[0].id, "approve");
  await w.drain();
  expect(await said(w, "shop/a")).toContain(`merged, no longer live; ${dropped} |`);
});

test("an order is not reverted once its revert has left main", async () => {
  const { w, repo, night } = await shop(() => ({ deploy: undefined, rollback: undefined, accept: undefined }));
  await night({ a: {} });
  await w.chief("revert", "shop/a");
  w.git(repo, "reset", "--hard", "HEAD~");
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "done", "shop/revert-a": "needs-you" });
  expect(await said(w, "shop/a")).not.toContain("reverted by");
});
