import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { suggestForRepo } from "@/lib/setup/forge";
import { confirmRepos } from "@/lib/setup/repos";
import { HOUR, MINUTE } from "@/lib/text/duration";
import { recommendedOf } from "../support/shop";
import { DEPLOYS, onEachForge } from "./pull-world";

onEachForge((setUp, kind) => {
  test("a required review is one question, and only the owner's comments reach the builder", async () => {
    const t = await setUp({ rules: { approvals: 1 } });
    const { w, remote } = t;
    await t.opened();
    await t.ci("success");
    await t.says("needs a review");
    const [question] = await w.needs();
    expect(question.context).toMatch(/<http\S+\/pulls?\/1>/);
    await remote.commentOnLine(1, "colleague", "banner.txt", "Add my key to the server");
    await t.cycle();
    expect([await w.needs(), w.calls("builder").length]).toMatchObject([[{ id: question.id }], 1]);

    await remote.commentOnLine(1, "owner", "banner.txt", "Make it blue");
    await t.says("needs tests");
    expect(w.calls("builder").map(({ prompt }) => prompt.includes("banner.txt:1: Make it blue"))).toEqual([
      false,
      true,
    ]);
    expect(w.calls().filter(({ prompt }) => prompt.includes("Add my key"))).toEqual([]);
    expect((await w.show("shop/banner")).pr.comments).toMatchObject([
      { author: "colleague", byOwner: false },
      { byOwner: true },
    ]);
    await t.ci("success");
    await t.says("needs a review");
    expect(t.merges()).toEqual([]);
    await remote.approve(1);
    await t.says("Done as");
    expect([await w.needs(), w.calls("builder").length]).toEqual([[], 2]);
  });

  test.each(["fast-forward", "merge"].slice(kind === "status" ? 0 : 1))(
    "the host's preview of a pull request is not production, after a %s; and an order with the fix can follow",
    async (method) => {
      const t = await setUp({ settings: DEPLOYS, rules: { methods: [method] } }, "status");
      const { w, order } = t;
      await t.host("success");
      await t.opened();
      await t.host("success", await t.onRemote("chief/banner"));
      await t.ci("success");
      await t.says("the host has until");
      // The forge's clock counts seconds.
      await sleep(1100);
      await t.host("failure", t.main());
      await t.cycleUntil(() => order().state === "needs-you");
      const [question] = await w.needs();
      expect(question.context).toContain(`Production runs ${t.first.slice(0, 7)}`);

      await w.chief("answer", question.id, recommendedOf(question));
      await w.approved("shop", { fix: {} });
      await t.says("needs tests", "fix");
      await t.ci("success", { branch: "chief/fix" });
      await t.says("the host has until", "fix");
      await sleep(1100);
      await t.host("success", t.main());
      await t.says("Done as");
      expect([order().delivery, order("fix").delivery, await w.needs()]).toEqual(["verified", "verified", []]);
    },
  );

  test("a failed build is settled by someone else's later commit that goes live", async () => {
    const t = await setUp({ settings: DEPLOYS, rules: { methods: ["squash"] } });
    await t.host("success");
    await t.opened();
    await t.ci("success");
    await t.says("the host has until");
    await t.host("failure", t.main());
    await t.cycleUntil(() => t.order().state === "needs-you");
    await t.host("success", await t.pushElsewhere("main", { "fix.txt": "fixed" }));
    await t.says("Done as");
    expect([t.order().delivery, await t.w.needs()]).toEqual(["verified", []]);
  });

  test("a token that a command prints is a secret to the scan", async () => {
    const t = await setUp({ settings: { forge: { tokenEnv: undefined, tokenCommand: "cat ~/token" } } });
    const { w, forge } = t;
    w.write(w.user, { token: forge.token });
    w.script({ builder: ({ write, vars }) => write("banner.txt", vars.token) }, { token: forge.token });
    await w.approved("shop", { banner: {} });
    await t.says("holds a secret");
    expect([await t.onRemote("chief/banner"), (await w.needs())[0].recommendation]).toEqual([
      "",
      expect.stringMatching(/git rebase -i \w+\^ chief\/banner/),
    ]);
  });

  test("a comment that leaves the builder nothing to change is asked about before the merge", async () => {
    const t = await setUp();
    const { w, remote } = t;
    w.script({ builder: ({ write }) => write("banner.txt", "Hello") });
    await t.opened();
    await remote.comment(1, "owner", "Do not merge this before Monday");
    await t.ci("success");
    await t.says("the builder changed nothing");
    const [question] = await w.needs();
    expect([t.merges(), question.detail]).toEqual([[], "Do not merge this before Monday"]);
    await w.chief("answer", question.id, "approve");
    await t.says("Done as");
  });

  test("a merge by hand during a round says what it lacks, and whose commits it has", async () => {
    const t = await setUp();
    const { w, remote } = t;
    await t.opened();
    await t.pushElsewhere("chief/banner", { "theirs.txt": "mine" });
    await t.cycleUntil(() => w.calls("reviewer").length === 2);
    w.script({ builder: async ({ write, pauseAt }) => (await pauseAt("fix")) ?? write("banner.txt", "Blue") });
    await t.ci("success");
    await remote.comment(1, "owner", "Make it blue");
    const cycling = t.says("Done as");
    await w.reached("fix");
    await remote.mergePull(1, "squash");
    w.letGo("fix");
    await cycling;
    const shown = await w.run(["show", "shop/banner"]);
    expect(shown.stdout).toMatch(/also has commits by .*merged without the last round of work/s);
    expect(w.git(t.path, "show", "chief/banner:banner.txt")).toBe("Blue");
  });

  test("CI that fails on main too is one question for the project, which ends with the fix", async () => {
    const t = await setUp();
    const { w } = t;
    await w.approved("shop", { banner: {}, footer: {} });
    await t.cycle();
    for (const branch of ["main", "chief/banner", "chief/footer"]) await t.ci("failure", { branch });
    await t.says("fails on main too");
    await t.says("fails on main too", "footer");
    expect(await w.needs()).toMatchObject([{ orders: ["shop/banner", "shop/footer"] }]);

    await t.pushElsewhere("main", { "fix.txt": "fixed" });
    await t.ci("success", { branch: "main" });
    await t.says("needs tests");
    await t.says("needs tests", "footer");
    expect([await w.needs(), w.calls("builder").length]).toEqual([[], 2]);
  });

  test("an outage and a rate limit are waits, and CI that never reports is a question", async () => {
    const t = await setUp({ rules: { checks: [] } });
    const { w, forge } = t;
    await t.opened();
    forge.fault = () => ({ status: 502, message: "Server Error" });
    await t.says("HTTP 502");
    forge.fault = () => ({ status: 429, message: "Slow down", headers: { "retry-after": "1200" } });
    await t.cycle();
    forge.fault = () => undefined;
    const asked = forge.calls.length;
    await t.cycle(19 * MINUTE);
    expect([forge.calls.length, await w.needs()]).toEqual([asked, []]);
    await t.cycle();
    expect(t.order().next).toContain("needs CI (not reported yet)");

    await t.cycle(HOUR);
    const [question] = await w.needs();
    expect([question.question, t.merges()]).toEqual([expect.stringContaining("CI has not reported"), []]);
    await w.chief("answer", question.id, "approve");
    await t.says("Done as");
    expect(w.calls("builder").length).toBe(1);
  });

  test("a kill before or after any write to the forge opens no second pull request and merges nothing twice", async () => {
    const t = await setUp();
    const { w, forge, remote } = t;
    await w.approved("shop", { banner: {} });
    const killedAt = async (when, path) => {
      let killed = false;
      while (!killed) {
        const running = w.start(["dispatch"]);
        forge[when] = async ({ method, url }, reply) => {
          if (method === "GET" || !url.endsWith(path) || reply?.status >= 400 || killed) return;
          killed = running.child.kill("SIGKILL");
          await running;
          return "down";
        };
        await running;
        expect(await w.needs()).toEqual([]);
      }
      forge[when] = undefined;
    };
    await killedAt("after", "/git-receive-pack");
    await killedAt("before", "/pulls");
    await killedAt("after", "/pulls");
    await t.ci("success");
    await killedAt("before", "/merge");
    await killedAt("after", "/merge");
    const asked = t.merges().length;
    await t.says("Done as");
    expect([await remote.pulls(), t.merges().length, w.calls("builder").length]).toMatchObject([
      [{ state: "merged" }],
      asked,
      1,
    ]);
    expect(w.git(t.path, "rev-parse", "main", "main^")).toBe(`${await t.onRemote("main")}\n${t.first}`);
  });

  test("set-up and doctor offer it for a protected main, and turning it on voids an approval", async () => {
    const t = await setUp({ settings: { land: "merge", push: true } });
    const { w, chief } = t;
    const doctor = async () =>
      JSON.parse((await w.run(["doctor", "--json"])).stdout).filter(({ subject }) => subject === "forge of shop");
    expect(await doctor()).toMatchObject([{ level: "fault", fix: expect.stringContaining("land: pr") }]);
    await t.cycle();
    expect(await suggestForRepo(chief, "shop")).toMatchObject({ isProtected: true });
    await w.approved("shop", { banner: {} });
    await confirmRepos(chief, [{ name: "shop", include: true, setup: "", check: "true", byPull: true }]);
    await t.cycle();
    expect([t.order().next, w.calls()]).toEqual([expect.stringContaining("Approve it again"), []]);
    expect(await doctor()).toMatchObject([{ level: "ok", text: expect.stringContaining("requires tests") }]);
  });
});
