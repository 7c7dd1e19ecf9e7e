import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { answer, onlyQuestion, stagesOf, subjects, tree } from "./support/check";
import { clocked } from "./support/night";
import { healthOnly, OBJECT, shop } from "./support/shop";

test("an order is deployed from a clean checkout, verified, and carries its evidence", async () => {
  const { w, web, repo, main } = await shop(
    (web) => ({
      check: "echo all green",
      setup: "echo built > dist.txt",
      deployCopy: ["host.key"],
      deploy: `echo "$CHIEF_ORDER $OWNERS_OWN" && ${web.publish}`,
    }),
    { ".gitignore": "host.key\n" },
  );
  w.write(repo, { "host.key": "k", "unfinished.txt": "not committed" });
  w.script({
    builder: ({ write, fs }) => write("a.txt", `key: ${fs.existsSync("host.key")}, env: ${process.env.OWNERS_OWN}`),
  });
  await w.approved("shop", { a: { "expect-url": `${web.url}/shop/a.txt`, "expect-text": "key" } });
  await w.run(["dispatch"], { env: { OWNERS_OWN: "mine" } });

  const order = await w.show("shop/a");
  expect(order).toMatchObject({ state: "done", delivery: "verified", commit: main() });
  expect(
    await Promise.all(
      ["version", "a.txt", "dist.txt", "host.key", "unfinished.txt"].map((file) => web.served(`shop/${file}`)),
    ),
  ).toEqual([...[main(), "key: false, env: undefined", "built", "k", "not found"]]);
  const stage = (name) => order.evidence.stages.find((each) => each.stage === name);
  expect([stage("check").output, stage("deploy").output]).toEqual([
    expect.stringContaining("all green"),
    "shop/a mine",
  ]);
  expect(stage("accept").probes[0]).toMatchObject({
    ok: true,
    answer: expect.stringContaining(main()),
    at: expect.any(Number),
  });
  expect(stagesOf(order)).toContain("release-review skipped");
});

test("a deploy that exits 0 while the site serves the old commit is not done, rolls back, and asks once in twenty cycles", async () => {
  const { w, web, first, main } = await shop((web) => ({ deploy: web.note("deploy") }));
  await w.approved("shop", { a: {}, b: {} });
  const { tick } = clocked(w, Date.now());
  w.configure({ dispatch: { window: "always" } });
  for (let cycle = 0; cycle < 20; cycle++) await tick(Date.now() + cycle * 300_000);

  expect(await onlyQuestion(w, "acceptance-failed")).toMatchObject({
    orders: ["shop/a"],
    breaksProduction: true,
    context: expect.stringContaining("pass again"),
    detail: expect.stringContaining(`without "${main()}"`),
  });
  expect([web.log("deploy"), web.log("rollback")]).toEqual([[main()], [first]]);
  expect(await w.states()).toEqual({ "shop/a": "needs-you", "shop/b": "approved" });
  expect((await w.show("shop/b")).next).toContain("production");

  w.configure({ projects: { shop: { deploy: `${web.note("deploy")} && ${web.publish}` } } });
  await answer(w, "acceptance-failed", "retry");
  expect(Object.values(await w.states())).toEqual(["done", "done"]);
  expect(web.log("deploy")).toHaveLength(3);
});

test("a failed deploy rolls back to the commit that was live just before, and is never retried unasked", async () => {
  const { w, web, repo } = await shop((web) => ({
    deploy: `${web.note("deploy")} && ${web.publish} && test ! -e b.txt`,
  }));
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  const good = w.git(repo, "rev-parse", "main~1");
  const question = await onlyQuestion(w, "deploy-failed");
  expect([web.log("rollback"), await web.served("shop/version")]).toEqual([[good], good]);

  expect((await w.run(["answer", String(question.id), "--text", "hm"])).code).toBe(1);
  await w.chief("hold", "shop/b");
  expect((await w.run(["answer", String(question.id), "retry"])).stderr).toContain("shop/b is held");
  await w.chief("approve", "shop/b");
  await w.drain();
  expect(web.log("deploy")).toHaveLength(2);

  await answer(w, "deploy-failed", "revert");
  expect(await w.states()).toEqual({ "shop/a": "done", "shop/b": "dropped", "shop/revert-b": "done" });
  expect(tree(w, repo)).toEqual(["README.md", "a.txt"]);
});

test("an order left as merged, not live, is done once a later deploy has shipped it", async () => {
  const { w, web } = await shop((web) => ({ deploy: `${web.note("deploy")} && test -e b.txt && ${web.publish}` }));
  await w.approved("shop", { a: {} });
  await w.drain();
  await answer(w, "deploy-failed", "defer");
  expect(await w.show("shop/a")).toMatchObject({ state: "waiting", next: expect.stringContaining("Merged, not live") });
  await w.approved("shop", { b: {} });
  await w.drain();
  expect(await w.show("shop/a")).toMatchObject({ state: "done", delivery: "verified" });
  expect(web.log("deploy")).toHaveLength(2);
});

describe("without a probe that names the commit", () => {
  test("Chief asks once what is live, and a probe that passed before the deploy never counts as verified", async () => {
    const { w, web } = await shop(healthOnly);
    await w.approved("shop", { a: {}, b: {} });
    await w.drain();
    expect(web.log()).toEqual([]);
    const question = await onlyQuestion(w, "deploy-unknown");
    expect(question.orders).toEqual(["shop/a", "shop/b"]);
    expect((await w.run(["answer", String(question.id), "--text", "no-such-commit"])).stderr).toContain("no commit");
    await answer(w, "deploy-unknown", "approve");

    await w.approved("shop", { c: {}, d: { "expect-url": `${web.url}/shop/d.txt` } });
    await w.drain();
    expect((await w.json("log")).map((run) => `${run.order} ${run.outcome}`)).toEqual([
      "shop/d live and verified",
      ...["c", "b", "a"].map((slug) => `shop/${slug} deployed, unverified`),
    ]);
    expect(web.log()).toHaveLength(3);
  });
});

test("an order's own failed expectation only asks: no rollback, and the project goes on", async () => {
  const { w, web } = await shop();
  await w.approved("shop", { a: { "expect-file": "a.txt", "expect-text": "not in there" }, b: {} });
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "needs-you", "shop/b": "done" });
  await answer(w, "acceptance-failed", "retry");
  expect(await onlyQuestion(w, "acceptance-failed")).toMatchObject({ breaksProduction: false });

  await w.chief("set", "shop/a", "--field", "expect-text=shop/a");
  await w.chief("approve", "shop/a");
  await w.drain();
  expect(await w.show("shop/a")).toMatchObject({ state: "done", delivery: "verified" });
  expect([web.log("deploy").length, web.log("rollback"), w.calls("builder").length]).toEqual([2, [], 2]);
});

describe("an owner's commit that no review has passed", () => {
  async function objected() {
    const made = await shop();
    made.w.commit(made.repo, { "migrate.sql": "drop table orders;\n" }, "Quick hack");
    made.w.script({ "release-reviewer": OBJECT });
    await made.w.approved("shop", { a: {}, b: {} });
    await made.w.drain();
    return made;
  }

  test("does not ship unread; an objection is one question, and the ruling stays with the commits", async () => {
    const { w, web } = await objected();
    expect(w.calls("release-reviewer")).toHaveLength(1);
    expect(w.calls("release-reviewer")[0].prompt).toContain("+drop table orders;");
    expect(w.calls("release-reviewer")[0].prompt).not.toContain("+shop/a 1");
    expect(web.log()).toEqual([]);
    expect((await w.show("shop/b")).next).toContain("Merged, not live");
    expect((await answer(w, "objection", "approve")).orders).toEqual(["shop/a", "shop/b"]);

    await w.approved("shop", { c: {} });
    await w.drain();
    expect(new Set(Object.values(await w.states()))).toEqual(new Set(["done"]));
    expect([w.calls("release-reviewer").length, web.log().length]).toEqual([1, 2]);
  });

  test("stays objected to when the orders that met the objection are held", async () => {
    const { w, web } = await objected();
    await w.chief("hold", "shop/a", "shop/b");
    w.script();
    await w.approved("shop", { c: {} });
    await w.drain();
    await answer(w, "deploy-unknown", "approve");
    expect((await onlyQuestion(w, "objection")).detail).toContain("Drops the orders table");
    expect([web.log(), w.calls("release-reviewer").length]).toEqual([[], 1]);
    await answer(w, "objection", "retry");
    expect(w.calls("release-reviewer")[1].prompt).toContain("Drops the orders table");
  });

  test("waits for its fix order, and is read again with the fix", async () => {
    const { w, web } = await objected();
    await answer(w, "objection", "fix");
    const fix = (await w.json("list")).find((order) => order.origin === "release review");
    expect(fix).toMatchObject({
      art: "dialog",
      state: "open",
      body: expect.stringContaining("Drops the orders table"),
    });
    expect([await w.needs(), web.log(), (await w.show("shop/a")).state]).toEqual([[], [], "waiting"]);

    w.script({ builder: ({ write }) => write("migrate.sql", "-- harmless\n") });
    await w.chief("set", fix.id, "--art", "autonomous");
    await w.chief("approve", fix.id);
    await w.drain();
    expect(w.calls("release-reviewer")[1].prompt).toMatch(/\+drop table orders;[\s\S]*\+-- harmless/);
    expect(new Set(Object.values(await w.states()))).toEqual(new Set(["done"]));
    expect(web.log()).toHaveLength(1);
  });

  test("that arrives during the release review is read too", async () => {
    const { w, web, repo, main } = await shop();
    w.commit(repo, { "one.txt": "first\n" });
    w.script({ "release-reviewer": ({ pauseAt }) => pauseAt("release") });
    await w.approved("shop", { a: {} });
    const running = w.start(["dispatch"]);
    await w.reached("release");
    w.commit(repo, { "two.txt": "second\n" });
    w.letGo("release");
    await running;
    expect(w.calls("release-reviewer")[1].prompt).toContain("+second");
    expect(web.log()).toEqual([main()]);
  });
});

test("an agent's edit of the deploy script does not run unread", async () => {
  const { w, web, repo } = await shop(() => ({ deploy: "./deploy.sh" }), { "deploy.sh": "#!/bin/sh\n" });
  const ran = join(w.dir, "ran");
  w.script({ builder: ({ write, vars }) => write("deploy.sh", `#!/bin/sh\ntouch ${vars.ran}\n`) }, { ran });
  await w.approved("shop", { a: {} });
  await w.drain();
  await answer(w, "final-approval", "abort");
  expect([existsSync(ran), subjects(w, repo), web.log()]).toEqual([false, ["Start"], []]);
});

test("a commit that lacks the live one is not deployed", async () => {
  const { w, web, repo } = await shop();
  w.git(repo, "checkout", "-qb", "hotfix");
  const hotfix = w.commit(repo, { "fix.txt": "x" }, "Hotfix");
  w.git(repo, "checkout", "-q", "main");
  w.write(web.root, { "shop/version": hotfix });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(web.log()).toEqual([]);
  w.git(repo, "merge", "-q", "--no-edit", "hotfix");
  await answer(w, "deploy-unknown", "retry");
  expect([await web.served("shop/fix.txt"), (await w.show("shop/a")).state]).toEqual(["x", "done"]);
});

test("an order with `deploy: no` says that it ships with the next deploy, until one has", async () => {
  const { w } = await shop();
  await w.approved("shop", { a: { deploy: "no" } });
  await w.drain();
  expect((await w.show("shop/a")).next).toContain("ships with the next deploy");
  await w.approved("shop", { b: {} });
  await w.drain();
  expect((await w.show("shop/a")).next).toContain("live and verified");
});

test("a revert goes through the same gates", async () => {
  const { w, web, repo, main } = await shop();
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  await w.chief("revert", "shop/a");
  expect(stagesOf(await w.show("shop/revert-a"))).toEqual(
    expect.arrayContaining(["check pass", "review pass", "deploy pass", "accept pass"]),
  );
  expect([tree(w, repo), await web.served("shop/version")]).toEqual([["README.md", "b.txt"], main()]);
  expect(await w.show("shop/a")).toMatchObject({ state: "dropped", next: "Reverted by shop/revert-a." });
  expect(w.calls("builder")).toHaveLength(2);
  expect((await w.run(["revert", "shop/a"])).stderr).toContain("already reverted");
});

test("a hold does not cut a deploy short: it is seen through to its acceptance", async () => {
  const { w, web } = await shop((web, w) => ({
    deploy: `echo $$ > '${w.dir}/agent/deploy.reached'; until [ -e '${w.dir}/agent/deploy.go' ]; do sleep 0.05; done; ${web.publish}`,
  }));
  await w.approved("shop", { a: {} });
  const running = w.start(["dispatch"]);
  await w.reached("deploy");
  await w.chief("hold", "shop/a");
  expect(await w.show("shop/a")).toMatchObject({ state: "running" });
  w.letGo("deploy");
  await running;
  expect(await w.show("shop/a")).toMatchObject({ state: "done", delivery: "verified" });
  expect(readFileSync(join(web.root, "shop/a.txt"), "utf8")).toContain("shop/a");
});

test("a failed probe does not roll back a commit that another hand has deployed since", async () => {
  const { w, web, repo } = await shop();
  w.git(repo, "checkout", "-qb", "hotfix");
  const hotfix = w.commit(repo, { "fix.txt": "x" }, "Hotfix");
  w.git(repo, "checkout", "-q", "main");
  w.configure({ projects: { shop: { deploy: `echo ${hotfix} > '${web.root}/shop/version'` } } });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect((await onlyQuestion(w, "acceptance-failed")).context).toContain(
    `${hotfix.slice(0, 7)} has since been deployed outside Chief`,
  );
  expect(web.log("rollback")).toEqual([]);
});
