import { expect, test } from "vitest";
import { liveOf, recommendedOf } from "../support/shop";
import { gitHubStandIn } from "./github";
import { logOf } from "./hosted";
import { DEPLOYS, pullWorld } from "./pull-world";

// What the owner does around Chief on the forge. None of it differs between the forges.

const setUp = (settings = {}) => pullWorld(gitHubStandIn, "deployment", { settings });

test("what comes after an order that was reverted on the forge is not merged, although the owner has not pulled", async () => {
  const t = await setUp();
  await t.opened();
  await t.ci("success");
  await t.says("Done as");
  await t.w.approved("shop", { next: { after: "banner" } });
  await t.says("needs tests", "next");
  await t.pushElsewhere("main", { "banner.txt": null });
  await t.ci("success", { branch: "chief/next" });
  await t.says("Reverted by you");
  t.w.commit(t.path, { "mine.txt": "not pushed" });
  await t.cycle();
  expect([t.order().state, t.merges().length]).toEqual(["dropped", 1]);
});

test("a revert on the forge is seen in the next cycle, and the owner's main stays where it is", async () => {
  const t = await setUp();
  await t.opened();
  await t.ci("success");
  await t.says("Done as");
  const before = t.w.git(t.path, "rev-parse", "main");
  await t.pushElsewhere("main", { "banner.txt": null });
  await t.cycle();
  expect([t.order().state, t.w.git(t.path, "rev-parse", "main")]).toEqual(["dropped", before]);
});

test("what comes after an order that was force-pushed off the remote's main does not start", async () => {
  const t = await setUp();
  await t.opened();
  await t.ci("success");
  await t.says("Done as");
  await t.remote.pastProtection(() => t.git(t.path, "push", "-qf", "origin", `${t.first}:refs/heads/main`));
  await t.w.approved("shop", { next: { after: "banner" } });
  await t.says("no longer on the remote's main");
  await t.says("it comes after shop/banner", "next");
});

test("a revert asks where the owner had merged another order's branch into the pull request", async () => {
  const t = await setUp();
  const { w, path } = t;
  await t.opened();
  await w.approved("shop", { next: {} });
  await t.says("needs tests", "next");
  w.git(path, "checkout", "-q", "--detach", "chief/next");
  w.git(path, "merge", "-q", "--no-edit", "chief/banner");
  await t.git(path, "push", "-q", "origin", "HEAD:chief/next");
  w.git(path, "checkout", "-q", "main");
  await t.ci("success", { branch: "chief/next" });
  await t.says("Done as", "next");
  await t.says("Done as");
  await w.chief("revert", "shop/next");
  await t.says("holds that of shop/banner", "revert-next");
  expect(t.files()).toContain("banner.txt");
});

test("with `perProject`, a pull request that conflicts with another order's is built again, and stays the same one", async () => {
  const t = await setUp({ perProject: 2 });
  t.w.script({ builder: ({ fs, slug }) => fs.appendFileSync("README.md", `${slug}\n`) });
  await t.opened();
  await t.w.approved("shop", { next: {} });
  await t.says("needs tests", "next");
  await t.ci("success");
  await t.says("Done as");
  await t.cycleUntil(
    async () => t.order("next").state === "done" || !(await t.ci("success", { branch: "chief/next" })),
  );
  expect([t.w.git(t.path, "show", "main:README.md"), await t.w.needs(), (await t.remote.pulls()).length]).toEqual([
    expect.stringMatching(/banner\nnext$/),
    [],
    2,
  ]);
});

test("a merge that would deploy a held order asks first, and only once", async () => {
  const t = await setUp(DEPLOYS);
  const { w } = t;
  await t.host("success");
  await t.opened();
  await w.approved("shop", { next: {} });
  await t.says("needs tests", "next");
  await w.chief("hold", "shop/banner");
  await t.ci("success");
  await t.remote.mergePull(1, "squash");
  await t.host("failure", await t.onRemote("main"));
  await t.says("Merged");
  const green = async (words) =>
    (await t.ci("success", { branch: "chief/next" })) && t.order("next").next.includes(words);
  await t.cycleUntil(() => green("shop/banner is held"));
  const [question] = await w.needs();
  expect([t.merges(), recommendedOf(question)]).toEqual([[], "hold"]);
  await w.chief("answer", question.id, "approve");
  await t.says("the host has until", "next");
  await t.host("success");
  await t.says("Done as", "next");
  expect(await w.needs()).toEqual([]);
});

test("an order that is edited and then merged as it was says that the new text is not built", async () => {
  const t = await setUp();
  await t.opened();
  await t.w.chief("set", "shop/banner", "--title", "Something else");
  await t.ci("success");
  await t.remote.mergePull(1, "squash");
  await t.says("builds nothing");
  await t.w.chief("approve", "shop/banner");
  await t.says("Done as");
  expect((await t.w.show("shop/banner")).caveats).toEqual([
    expect.stringContaining("nothing was built for the new text"),
  ]);
});

/** The host fails to build the remote's main, which no release has shipped. */
async function expectToHearOfFailedBuild(t, result = "shop/banner did not go live") {
  const fail = async () => {
    const commit = await t.onRemote("main");
    await t.host("failure", commit);
    await t.cycle();
    await t.cycle();
    const [question, ...others] = await t.w.needs();
    expect([question.question, others]).toEqual([expect.stringContaining(`so ${result}.`), []]);
    expect(t.order().state).not.toBe("done");
    expect(question.context).toContain(logOf(commit));
    return question;
  };
  await t.w.chief("answer", String((await fail()).id), "ok");
  await t.cycle();
  expect(await t.w.needs()).toEqual([]);
  await t.pushElsewhere("main", { "fix.txt": "first try" });
  await fail();
  await t.host("success", await t.pushElsewhere("main", { "fix.txt": "second try" }));
  await t.cycle();
  expect(await t.w.needs()).toEqual([]);
}

test("a failed build of the owner's revert, or of work that they put back, is a question, once for each commit", async () => {
  const t = await setUp({ push: true, ...DEPLOYS });
  await t.host("success", t.first);
  await t.opened();
  await t.ci("success");
  await t.cycleUntil(() => t.merges().length > 0);
  await t.host("success", await t.onRemote("main"));
  await t.says("live and verified");
  const banner = `${t.w.git(t.path, "show", "main:banner.txt")}\n`;
  await t.pushElsewhere("main", { "banner.txt": null });
  await expectToHearOfFailedBuild(t, "production still has shop/banner");
  expect(t.order().next).toMatch(/^Reverted by you in \w+\.$/);
  expect((await liveOf(t.w)).gap).toMatchObject({ notLive: 0, notOnMain: 0 });
  await t.pushElsewhere("main", { "banner.txt": banner });
  await t.says("Merged, not live yet. It waits: the host has not built");
  await expectToHearOfFailedBuild(t);
  await t.git(t.path, "pull", "-q", "--ff-only");
  await t.says("live and verified");
});

test.each(["drop", "hold"])("so is that of an order which they merge and then %s", async (verdict) => {
  const t = await setUp({ push: true, ...DEPLOYS });
  await t.host("success", t.first);
  await t.opened();
  await t.ci("success");
  await t.remote.mergePull(1, "squash");
  await t.w.chief(verdict, "shop/banner");
  await expectToHearOfFailedBuild(t);
  expect(t.order().next).toMatch(/and (is )?live/);
});

test("to leave a failed build as it is holds for an order that was held and approved again meanwhile", async () => {
  const t = await setUp({ push: true, ...DEPLOYS });
  await t.host("success", t.first);
  await t.opened();
  await t.ci("success");
  await t.cycleUntil(() => t.merges().length > 0);
  await t.host("failure", await t.onRemote("main"));
  await t.says("Needs your answer");
  for (const verdict of ["hold", "approve"]) await t.w.chief(verdict, "shop/banner");
  await t.w.chief("answer", String((await t.w.needs())[0].id), "defer");
  await t.says("you left it for the next release");
  expect(await t.w.needs()).toEqual([]);
});
