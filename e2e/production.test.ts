import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { answer, onlyQuestion, stagesOf, tree } from "./support/check";
import { clocked } from "./support/night";
import { pauseAt } from "./support/pause";
import { withRemote } from "./support/remote";
import { healthOnly, OBJECT, recommendedOf, shop } from "./support/shop";
import { until } from "./support/world";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const liveOf = async (w) => (await w.json("projects"))[0].live;

describe("what the owner put into production", () => {
  test.each([
    ["url", () => ({})],
    ["command", (web) => ({ accept: [{ command: `cat '${web.root}/shop/version'`, contains: "{commit}" }] })],
  ])("a hotfix from another clone, named by a %s, is not deployed over", async (_, settings) => {
    const { w, web, repo, serve, night } = await shop(settings);
    const { clone } = withRemote(w, repo);
    await night({ a: {} });
    w.git(clone, "pull", "-q", repo, "main");
    const hotfix = w.commit(clone, { "fix.txt": "x" }, "Hotfix");
    serve(hotfix);
    await night({ b: {} });
    const question = await answer(w, "deploy-unknown", "retry");
    expect([question.question, recommendedOf(question)]).toEqual([
      expect.stringContaining(hotfix.slice(0, 7)),
      "retry",
    ]);
    expect([web.log().length, (await w.show("shop/a")).delivery]).toEqual([1, "deployed"]);
    expect(await liveOf(w)).toMatchObject({ how: "known", commit: hotfix, gap: null });

    w.git(repo, "pull", "-q", "--no-rebase", "--no-edit", clone, "main");
    await w.drain();
    expect([await w.needs(), await web.served("shop/fix.txt")]).toEqual([[], "x"]);
    expect((await w.json("log")).map(({ delivery }) => delivery)).toEqual(["verified", "verified"]);
  });

  test("with a plain health probe, a rollback is only an option, as the owner may have deployed since", async () => {
    const { w, web, repo, main, night } = await shop(healthOnly);
    await night({ a: {} });
    await answer(w, "deploy-unknown", "approve");
    const chiefs = main();
    for (const name of ["one", "two", "three"]) w.commit(repo, { [name]: name });
    w.configure({ projects: { shop: { deploy: "exit 1" } } });
    await night({ b: {} });
    const question = await onlyQuestion(w, "deploy-failed");
    expect([web.log("rollback"), question.context]).toEqual([[], expect.stringContaining("Nothing was rolled back")]);
    expect(recommendedOf(question)).not.toBe("rollback");

    await answer(w, "deploy-failed", "rollback");
    expect([web.log("rollback"), await w.needs(), (await w.show("shop/b")).state]).toEqual([[chiefs], [], "waiting"]);
  });

  test("a rollback by hand shows on the order, and the next release asks before it undoes it", async () => {
    const { w, web, first, serve, night } = await shop(() => ({ watch: "0s" }));
    await night({ a: {} });
    serve(first);
    await night({ b: {} });
    expect(await w.show("shop/a")).toMatchObject({
      delivery: "not-live",
      next: expect.stringContaining("no longer live"),
    });
    expect([(await onlyQuestion(w, "deploy-unknown")).question, web.log().length]).toEqual([
      expect.stringContaining("went back"),
      1,
    ]);
    await answer(w, "deploy-unknown", "approve");
    expect((await w.json("log")).map(({ delivery }) => delivery)).toEqual(["verified", "verified"]);
  });

  test.each([
    ["kept on main", false],
    ["reverted on main", true],
  ])("a hotfix on top of a rollback by hand, with the bad order %s", async (_, reverted) => {
    const { w, web, repo, first, main, serve, night } = await shop(() => ({ watch: "0s" }));
    await night({ a: {} });
    const bad = main();
    serve(first);
    await w.drain();
    w.git(repo, "switch", "-qc", "hotfix", first);
    serve(w.commit(repo, { "fix.txt": "x" }, "Hotfix"));
    await w.drain();
    w.git(repo, "switch", "-q", "main");
    w.git(repo, "merge", "-q", "--no-edit", "hotfix");
    if (reverted) w.git(repo, "revert", "--no-edit", bad);
    await night({ b: {} });
    expect([(await w.needs()).map(({ question }) => question), web.log().length]).toEqual(
      reverted ? [[], 2] : [[expect.stringContaining("went back")], 1],
    );
  });

  test.each([
    ["in the owner's copy", false],
    ["in another clone", true],
  ])("a hotfix %s on top of a rollback that Chief never saw keeps the bad order out", async (_, elsewhere) => {
    const { w, web, repo, first, serve, night } = await shop(() => ({ watch: "0s" }));
    await night({ a: {} });
    const clone = elsewhere ? `${w.dir}/clone` : repo;
    if (elsewhere) w.git(w.dir, "clone", "-q", repo, clone);
    w.git(clone, "switch", "-qc", "hotfix", first);
    const hotfix = w.commit(clone, { "fix.txt": "x" }, "Hotfix");
    w.git(clone, "switch", "-q", "main");
    serve(hotfix);
    await w.drain();
    w.git(repo, "fetch", "-q", clone, "hotfix");
    w.git(repo, "cherry-pick", hotfix);
    await night({ b: {} });
    expect([(await onlyQuestion(w, "deploy-unknown")).question, web.log().length]).toEqual([
      expect.stringContaining("went back"),
      1,
    ]);
  });

  test.each([
    ["reverted, and the next order edits its file", true],
    ["moved to another file", false],
  ])("after a rollback by hand only the work itself counts: it is %s", async (_, reverted) => {
    const { w, web, repo, first, serve, night } = await shop(() => ({ watch: "0s" }), { app: "1\n2\n3\n4\n5\n" });
    const work = { a: reverted ? "echo bad >> app" : "echo bad > new", b: "echo good | cat - app > b && mv b app" };
    w.script({ builder: ({ sh, slug, vars }) => void sh(vars[slug]) }, work);
    await night({ a: {} });
    serve(first);
    w.git(repo, ...(reverted ? ["revert", "-n", "main"] : ["mv", "new", "moved"]));
    w.git(repo, "commit", "-qm", "Mine");
    await night({ b: {} });
    expect([(await w.needs()).map(({ question }) => question), web.log().length]).toEqual(
      reverted ? [[], 2] : [[expect.stringContaining("went back")], 1],
    );
  });

  test("an order that a hotfix has reverted is not live, until main replaces the hotfix", async () => {
    const { w, repo, main, serve, night } = await shop(() => ({ watch: "0s" }));
    await night({ a: {} });
    w.git(repo, "switch", "-qc", "hotfix");
    w.git(repo, "revert", "--no-edit", main());
    serve(w.commit(repo, { "fix.txt": "x" }, "Hotfix"));
    w.git(repo, "switch", "-q", "main");
    await night({ b: {} });
    expect((await w.show("shop/a")).delivery).toBe("not-live");
    await answer(w, "deploy-unknown", "approve");
    expect([await w.needs(), (await w.show("shop/a")).delivery]).toEqual([[], "verified"]);
  });

  /** Chief has shipped a, and is asked about b. Meanwhile a hotfix from another clone has taken a out. */
  async function hotfixWithoutA(files = { "fix.txt": "x" }) {
    const made = await shop(() => ({ watch: "0s" }));
    const { w, repo, serve, night } = made;
    const { clone } = withRemote(w, repo);
    await night({ a: {} });
    const shipped = made.main();
    serve(w.commit(clone, files, "Hotfix"));
    await night({ b: {} });
    const merge = (...how) => w.git(repo, "pull", "-q", "--no-rebase", "--no-edit", ...how, clone, "main");
    return { ...made, clone, shipped, merge };
  }

  test.each([
    ["without an answer", null],
    ["and the recommended answer", "retry"],
  ])("the merge that Chief asks for, %s, does not bring back what the hotfix left out", async (_, reply) => {
    const { w, web, shipped, merge } = await hotfixWithoutA();
    merge();
    await (reply ? answer(w, "deploy-unknown", reply) : w.drain());
    const { question, detail } = await onlyQuestion(w, "deploy-unknown");
    expect([question, detail, web.log().length]).toEqual([
      expect.stringContaining("went back"),
      `${shipped.slice(0, 7)} A`,
      1,
    ]);
    await answer(w, "deploy-unknown", "approve");
    expect([await w.needs(), web.log().length]).toEqual([[], 2]);
  });

  test.each(["all", "approve"])("the question about a hotfix says what its option %s brings back", async (key) => {
    const { w, web, shipped, merge } = await hotfixWithoutA();
    if (key === "all") merge();
    const { options } = await answer(w, "deploy-unknown", key);
    expect(options.find((option) => option.key === key).detail).toContain(`${shipped.slice(0, 7)} goes live again`);
    expect([await w.needs(), web.log().length]).toEqual([[], 2]);
  });

  test("what a hotfix left out is missed also where it has edited the same place", async () => {
    const { w, web, merge } = await hotfixWithoutA({ "a.txt": "mended" });
    merge("-X", "ours");
    await w.drain();
    expect([(await onlyQuestion(w, "deploy-unknown")).question, web.log().length]).toEqual([
      expect.stringContaining("went back"),
      1,
    ]);
  });

  test("a hotfix that was itself rolled back by hand is not deployed again unasked", async () => {
    const { w, web, repo, first, serve, shipped, merge } = await hotfixWithoutA();
    serve(first);
    merge();
    w.git(repo, "revert", "--no-edit", shipped);
    await w.drain();
    expect([(await onlyQuestion(w, "deploy-unknown")).detail, web.log().length]).toEqual([
      expect.stringMatching(/^\w{7} Hotfix$/),
      1,
    ]);
  });

  test.each([
    ["left out by a hotfix from another clone", true],
    ["rolled back as it broke a probe", false],
  ])("nor is a deploy of the owner's that was %s", async (_, byHotfix) => {
    const { w, web, repo, main, serve, night } = await shop((web) => ({
      watch: "0s",
      accept: [{ url: `${web.url}/shop/version`, contains: "{commit}" }, { url: `${web.url}/health` }],
    }));
    let status = 200;
    web.intercept = (path) => (path === "/health" ? [status, ""] : undefined);
    await night({ a: {} });
    const { clone } = withRemote(w, repo);
    const chiefs = main();
    serve(w.commit(repo, { "mine.txt": "x" }, "Mine"));
    status = byHotfix ? 200 : 500;
    await w.drain();
    status = 200;
    serve(byHotfix ? w.commit(clone, { "fix.txt": "x" }, "Hotfix") : chiefs);
    await w.drain();
    w.git(repo, "pull", "-q", "--no-rebase", "--no-edit", clone, "main");
    await night({ b: {} });
    expect([(await onlyQuestion(w, "deploy-unknown")).detail, web.log().length]).toEqual([
      expect.stringMatching(/^\w{7} Mine$/),
      1,
    ]);
  });

  test("a revert of one order does not bring back another that was rolled back by hand", async () => {
    const { w, web, repo, serve, night } = await shop(() => ({ watch: "0s" }));
    await night({ a: {}, b: {} });
    serve(w.git(repo, "rev-parse", "main~1"));
    await w.chief("revert", "shop/a");
    expect([(await onlyQuestion(w, "deploy-unknown")).question, web.log().length]).toEqual([
      expect.stringContaining("went back"),
      2,
    ]);
  });

  test.each([
    ["a hotfix beside the commit before it", (first) => ({ commit: "ab".repeat(20), previous: first }), "needs-you"],
    ["a checksum beside the commit", (first) => ({ commit: first, etag: "ab".repeat(20) }), "done"],
  ])("a page that shows %s", async (_, page, state) => {
    const { w, first, serve, night } = await shop();
    serve(JSON.stringify(page(first)));
    await night({ a: {} });
    expect((await w.show("shop/a")).state).toBe(state);
  });

  test("a commit probe that is silent is a wait, then a question, and never Chief's last deploy", async () => {
    const { w, web, night } = await shop(() => ({ acceptWithin: "0.2s", watch: "0s" }));
    await night({ a: {} });
    web.intercept = () => [503, "Starting"];
    await w.approved("shop", { b: {} });
    w.configure({ dispatch: { window: "always" } });
    const start = Date.now();
    const { tick } = clocked(w, start);
    await tick();
    expect([await w.needs(), (await w.show("shop/b")).next]).toEqual([
      [],
      expect.stringContaining("does not say what is live"),
    ]);
    await tick(start + 5 * MINUTE);
    expect([recommendedOf(await onlyQuestion(w, "deploy-unknown")), web.log().length]).toEqual(["retry", 1]);
    web.intercept = undefined;
    await tick(start + 10 * MINUTE);
    expect([await w.needs(), (await w.show("shop/b")).delivery]).toEqual([[], "verified"]);
  });
});

describe("verified", () => {
  const builds = (web) => ({
    deploy: `mkdir -p '${web.root}/builds' && touch '${web.root}/builds/'$CHIEF_COMMIT.txt`,
    accept: [{ url: `${web.url}/builds/{commit}.txt` }],
  });

  test("is not said on the word of a site that answers every path", async () => {
    const { w, web, night } = await shop(builds);
    web.intercept = () => [200, "<html>"];
    await night({ a: {} });
    expect((await answer(w, "deploy-unknown", "approve")).context).toContain("passes for any commit");
    expect(await w.show("shop/a")).toMatchObject({ state: "done", delivery: "deployed" });
  });

  test("is said by a site that keeps its old builds, release after release", async () => {
    const { w, web, first, night } = await shop(builds);
    w.write(web.root, { [`builds/${first}.txt`]: "" });
    await night({ a: {}, b: {} });
    expect([await w.needs(), (await w.json("log")).map(({ delivery }) => delivery)]).toEqual([
      [],
      ["verified", "verified"],
    ]);
  });

  test.each([
    [503, "Starting", {}],
    [404, "No such app", {}],
    [503, "Starting", { contains: "ok" }],
    [200, "Waking up", { contains: "ok" }],
  ])("is not said because of a %i %j just before a deploy that changed nothing, %j", async (status, text, wants) => {
    const { w, web, night } = await shop((web) => ({
      deploy: web.note("deploy"),
      accept: [{ url: `${web.url}/health`, ...wants }],
    }));
    web.intercept = () => [200, "ok"];
    await night({ a: {} });
    web.intercept = () => (web.log().length ? [200, "ok"] : [status, text]);
    await answer(w, "deploy-unknown", "approve");
    expect(await w.show("shop/a")).toMatchObject({ state: "done", delivery: "deployed" });
  });
});

describe("each cycle looks again", () => {
  test("a host that finishes after `acceptWithin` makes the order done, and nothing says rolled back", async () => {
    const { w, web, first, main, serve, night } = await shop((web) => ({ deploy: web.note("deploy") }));
    await night({ a: {} });
    expect((await onlyQuestion(w, "acceptance-failed")).context).toContain(`The rollback to ${first.slice(0, 7)} ran`);
    serve(main());
    await w.drain();
    expect([await w.needs(), (await w.show("shop/a")).delivery, web.log().length]).toEqual([[], "verified", 1]);
    expect(await liveOf(w)).toMatchObject({ commit: main(), release: { outcome: "accepted" } });
  });

  test.each([undefined, "exit 1", "true"])(
    "a commit whose deploy command failed is not done for being live, with the rollback %s",
    async (rollback) => {
      const { w, main, night } = await shop((web) => ({ deploy: `${web.publish} && exit 1`, rollback }));
      await night({ a: {} });
      const { id } = await onlyQuestion(w, "deploy-failed");
      await w.drain();
      expect(await onlyQuestion(w, "deploy-failed")).toMatchObject({
        id,
        context: expect.stringContaining(`Production runs ${main().slice(0, 7)}`),
      });
      expect((await w.show("shop/a")).state).toBe("needs-you");
      await answer(w, "deploy-failed", "approve");
      expect((await w.show("shop/a")).delivery).toBe("verified");
    },
  );

  test("the way back stays an option after a failed rollback and a second failed deploy", async () => {
    const { w, web, first, night } = await shop((web) => ({ deploy: `${web.publish} && exit 1`, rollback: "exit 1" }));
    await night({ a: {} });
    await answer(w, "deploy-failed", "rollback");
    await answer(w, "deploy-failed", "retry");
    w.configure({ projects: { shop: { rollback: web.publish } } });
    await answer(w, "deploy-failed", "rollback");
    expect([await w.needs(), await web.served("shop/version")]).toEqual([[], first]);
  });

  test("a release that was left, and then arrives and breaks production, is a question again", async () => {
    const { w, web, main, serve, night } = await shop((web) => ({
      deploy: web.note("deploy"),
      accept: [{ url: `${web.url}/shop/version`, contains: "{commit}" }, { url: `${web.url}/health?token=Ab9f31c7e2` }],
    }));
    let status = 200;
    web.intercept = (path) => (path.startsWith("/health") ? [status, ""] : undefined);
    await night({ a: {} });
    await answer(w, "acceptance-failed", "defer");
    serve(main());
    status = 500;
    await w.drain();
    expect(JSON.stringify(await onlyQuestion(w, "acceptance-failed"))).not.toContain("Ab9f31c7e2");
    await answer(w, "acceptance-failed", "retry");
    expect(web.log()).toHaveLength(2);
  });

  test("production that breaks within `watch` is one question, which goes when it recovers; later it is none", async () => {
    const { w, web, night } = await shop();
    await night({ a: {} });
    const start = Date.now();
    const { tick } = clocked(w, start);
    web.intercept = () => [500, "Down"];
    await tick(start + 5 * MINUTE);
    await tick(start + 10 * MINUTE);
    expect(await onlyQuestion(w, "acceptance-failed")).toMatchObject({ breaksProduction: true, orders: ["shop/a"] });
    expect(web.log("rollback")).toEqual([]);
    web.intercept = undefined;
    await tick(start + 15 * MINUTE);
    expect(await w.needs()).toEqual([]);

    web.intercept = () => [500, "Down"];
    await tick(start + 40 * MINUTE);
    expect([await w.needs(), (await liveOf(w)).failing]).toEqual([[], [expect.stringContaining("HTTP 500")]]);
  });

  test("production that changes within `watch` is a question that holds nothing up", async () => {
    const { w, first, serve, night } = await shop();
    await night({ a: {} });
    serve(first);
    await w.drain();
    expect(await answer(w, "deploy-unknown", "defer")).toMatchObject({ breaksProduction: false, orders: ["shop/a"] });
    expect(await w.needs()).toEqual([]);
  });

  test("a failed deploy that the owner leaves as it is stays unasked", async () => {
    const { w, web, night } = await shop((web) => ({ deploy: `${web.note("deploy")} && exit 1` }));
    await night({ a: {} });
    await answer(w, "deploy-failed", "defer");
    const start = Date.now();
    const { tick } = clocked(w, start);
    for (let day = 0; day < 4; day += 0.25) await tick(start + day * DAY);
    expect([await w.needs(), web.log().length]).toEqual([[], 1]);
  });
});

describe("what ships", () => {
  test("a commit of the owner's that fails the check does not", async () => {
    const { w, web, repo, night } = await shop(() => ({ deploy: "exit 1" }));
    await night({ a: {} });
    w.configure({ projects: { shop: { deploy: `${web.note("deploy")} && ${web.publish}` } } });
    w.commit(repo, { broken: "" });
    await answer(w, "deploy-failed", "retry");
    expect([(await onlyQuestion(w, "check-failed")).orders, web.log()]).toEqual([["shop/a"], []]);
    w.git(repo, "revert", "--no-edit", "HEAD");
    await w.drain();
    expect([await w.needs(), (await w.show("shop/a")).delivery]).toEqual([[], "verified"]);
  });

  test("nor does an order whose check failed, once the owner has merged its branch", async () => {
    const { w, web, repo, night } = await shop();
    w.script({ builder: ({ write }) => write("broken", "") });
    await night({ a: {} });
    w.git(repo, "merge", "-q", "chief/a");
    await w.drain();
    expect([(await onlyQuestion(w, "check-failed")).question, web.log()]).toEqual([
      expect.stringContaining("main"),
      [],
    ]);
  });

  test.each(["hold", "drop"])("nor does a landed order after `chief %s`, unless the owner says so", async (mark) => {
    const { w, web, repo, night } = await shop();
    w.commit(repo, { "mine.txt": "x" });
    w.script({ "release-reviewer": OBJECT });
    await night({ a: {} });
    await w.chief(mark, "shop/a");
    w.script();
    await night({ b: {} });
    const question = await onlyQuestion(w, "deploy-unknown");
    expect([question.question, recommendedOf(question), web.log()]).toEqual([
      expect.stringContaining("shop/a is"),
      "defer",
      [],
    ]);
    await answer(w, "deploy-unknown", "approve");
    await answer(w, "objection", "approve");
    expect([await web.served("shop/a.txt"), (await w.show("shop/a")).next]).toEqual([
      "shop/a 1",
      expect.stringMatching(/and (is )?live/),
    ]);
  });

  test("an ordinary night asks nothing, and checks each order once", async () => {
    const { w, repo, night } = await shop((_, w) => ({ push: true, check: `echo ran >> '${w.dir}/checks'` }));
    withRemote(w, repo);
    w.configure({ dispatch: { concurrency: 3 } });
    await night({ a: {}, b: {}, c: {} });
    expect([await w.needs(), w.calls("release-reviewer")]).toEqual([[], []]);
    expect((await w.json("log")).map(({ delivery }) => delivery)).toEqual(Array(3).fill("verified"));
    expect(readFileSync(join(w.dir, "checks"), "utf8")).toBe("ran\n".repeat(3));
  });

  test("orders that land during a release go out together, a failure names them all, and a revert still ships", async () => {
    const { w, web, repo, main } = await shop((web, w) => ({
      deploy: `echo "deploy $CHIEF_ORDER" >> '${w.dir}/deploys.log' && ${pauseAt(w, "deploy")} && test ! -e c.txt && ${web.publish}`,
    }));
    w.configure({ dispatch: { concurrency: 3 } });
    w.script({ "reviewer b": ({ pauseAt }) => pauseAt("b") });
    await w.approved("shop", { a: {}, b: {}, c: {} });
    const running = w.start(["dispatch", "--drain"]);
    await w.reached("deploy");
    w.letGo("b");
    await until(async () => (await w.show("shop/c")).next.includes("next release"));
    w.letGo("deploy");
    await running;
    expect([web.log(), (await onlyQuestion(w, "deploy-failed")).orders]).toEqual([
      ["shop/a", "shop/c"],
      ["shop/b", "shop/c"],
    ]);
    expect(stagesOf(await w.show("shop/b"))).toContain("deploy broken");

    await w.chief("revert", "shop/c");
    expect([await w.needs(), tree(w, repo), await web.served("shop/version")]).toEqual([
      [],
      ["README.md", "a.txt", "b.txt"],
      main(),
    ]);
    await w.drain();
    expect(await w.states()).toEqual({
      "shop/a": "done",
      "shop/b": "done",
      "shop/c": "dropped",
      "shop/revert-c": "done",
    });
  });
});

test("a command probe runs from main with the owner's environment, and its file is protected", async () => {
  const script = '#!/bin/sh\necho "noise $(git rev-parse HEAD)" >&2; cat "$SITE/shop/version"\n';
  const { w, web, repo } = await shop(() => ({ accept: [{ command: "./live.sh", contains: "{commit}" }] }), {
    "live.sh": script,
  });
  w.write(repo, { "live.sh": "#!/bin/sh\nexit 1\n" });
  w.script({ "builder b": ({ write }) => write("live.sh", "#!/bin/sh\ngit rev-parse HEAD\n") });
  await w.approved("shop", { a: {}, b: {} });
  await w.run(["dispatch", "--drain"], { env: { SITE: web.root } });
  expect([(await w.show("shop/a")).delivery, (await onlyQuestion(w, "final-approval")).orders]).toEqual([
    "verified",
    ["shop/b"],
  ]);
});
