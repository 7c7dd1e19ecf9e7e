import { expect, test } from "vitest";
import { npmPackage, recipe } from "../support/recipes";
import { recommendedOf } from "../support/shop";
import { logOf } from "./hosted";
import { onEachForge } from "./pull-world";

onEachForge((setUp) => {
  test("the recipe for Next.js: open, red, back to the builder, green, squashed, main follows, and done only once the host has built it", async () => {
    // With `env`, a token that reached setup or the check would be in their logs.
    const files = npmPackage({ prepare: "env", test: "env", build: "mkdir .next && cp .env.local banner.txt .next" });
    const t = await setUp({ settings: { ...recipe("Next.js").projects.shop, sandbox: true }, files });
    const { w, remote, order } = t;
    w.write(t.path, { ".env.local": "NEXT_PUBLIC_NAME=shop\n" });
    await t.host("success");
    await t.opened({ body: "Add a banner, as @someone asks in #7." });
    const [pull] = await remote.pulls();
    expect(pull.body).toMatch(
      /## Order.*Add a banner.*## Summary.*Built banner.*## Tests.*check passed.*## Review.*Passed/s,
    );
    expect(pull.body).not.toMatch(/@someone|#7/);

    await t.ci("success", { name: "lint" });
    await t.says("tests (not reported yet)");
    await t.ci("pending");
    await t.says("needs tests (");
    const red = await t.ci("failure", { output: "banner.txt is too loud" });
    await t.cycleUntil(() => w.calls("builder").length === 2);
    expect(w.calls("builder")[1].prompt).toContain("banner.txt is too loud");
    expect(w.calls("builder")[1].prompt).not.toContain("Cleaning up");
    expect([t.merges(), await w.needs(), t.main()]).toEqual([[], [], t.first]);

    const green = await t.ci("success");
    expect(w.git(t.path, "rev-parse", `${green}^`)).toBe(red);
    await t.says("the host has until");
    const merged = await t.onRemote("main");
    expect([t.main(), w.git(t.path, "rev-parse", "main^", "main^{tree}")]).toEqual([
      merged,
      w.git(t.path, "rev-parse", t.first, `${green}^{tree}`),
    ]);
    expect(await w.show("shop/banner")).toMatchObject({
      commit: merged,
      pr: {
        number: 1,
        url: expect.stringMatching(/\/pulls?\/1$/),
        state: "merged",
        checks: [{ name: "tests", state: "success" }],
      },
    });

    await t.host("failure", merged);
    await t.cycle();
    expect([order().state, await w.needs()]).toMatchObject([
      "needs-you",
      [{ context: expect.stringContaining(logOf(merged)) }],
    ]);
    await t.host("pending", merged);
    await t.host("success", merged);
    await t.says("Done as");
    expect([order().delivery, await w.needs(), w.calls("release-reviewer")]).toEqual(["verified", [], []]);
    expect([
      (await remote.pulls()).length,
      w.git(t.path, "branch", "--list", "chief/*"),
      t.filesWith(t.forge.token),
    ]).toEqual([1, "", []]);
  });

  test("none of the owner's unpushed commits and no secret is published, and their main is never more than fast-forwarded", async () => {
    const t = await setUp();
    const { w, path } = t;
    const own = w.commit(path, { "private.txt": "not for anyone" });
    w.script({
      builder: ({ write, round }) => write("banner.txt", round === 1 ? `whsec_${"aB3x".repeat(8)}` : "Hello"),
    });
    await w.approved("shop", { banner: {} });
    await t.cycle();
    const [question] = await w.needs();
    expect([question.question, await t.onRemote("chief/banner")]).toEqual([
      expect.stringContaining("holds a secret"),
      "",
    ]);
    await w.chief("answer", question.id, "revise", "--text", "Take the key out.");
    await t.says("needs tests");
    const head = await t.ci("success");
    expect(w.git(path, "rev-parse", `${head}^`)).toBe(t.first);

    await t.says("has diverged");
    await t.cycle();
    expect([t.main(), (await w.needs()).length, t.order().next]).toEqual([own, 1, expect.stringMatching(/^Merged/)]);
    w.git(path, "rebase", "-q", "origin/main");
    await t.says("Done as");
    expect(w.git(path, "ls-tree", "--name-only", await t.onRemote("main"))).toBe("README.md\nbanner.txt");
  });

  test("a head that moves at the last moment is not merged: its commits are kept, checked and reviewed first", async () => {
    const t = await setUp();
    const { w, forge } = t;
    await t.opened();
    await t.ci("success");
    let theirs: string | undefined;
    forge.before = async ({ method, url }) => {
      if (method !== "GET" && url.endsWith("/merge"))
        theirs ??= await t.pushElsewhere("chief/banner", { "theirs.txt": "mine" });
    };
    await t.cycleUntil(() => w.calls("reviewer").length === 2);
    expect([await t.onRemote("main"), await t.onRemote("chief/banner"), await w.needs()]).toEqual([
      t.first,
      theirs,
      [],
    ]);

    // They push again while the builder mends what CI found.
    w.script({ builder: async ({ write, pauseAt }) => (await pauseAt("fix")) ?? write("banner.txt", "Mended") });
    await t.ci("failure");
    const cycling = t.cycleUntil(() => w.calls("builder").length === 2);
    await w.reached("fix");
    const later = await t.pushElsewhere("chief/banner", { "later.txt": "mine too" });
    w.letGo("fix");
    await cycling;
    await t.ci("success");
    await t.says("Done as");
    expect(w.git(t.path, "rev-list", "main").split("\n")).toEqual(expect.arrayContaining([theirs, later]));
    expect(w.git(t.path, "show", "main:banner.txt")).toBe("Mended");
  });

  test("a main that has moved is merged in and tested first, and a conflict is the owner's to resolve", async () => {
    const t = await setUp({ rules: { methods: ["merge"] } });
    const { w, path, git } = t;
    await t.opened();
    const first = await t.ci("success");
    await t.pushElsewhere("main", { "other.txt": "other" });
    await t.cycleUntil(async () => (await t.onRemote("chief/banner")) !== first);
    expect([t.merges(), w.calls("reviewer").length]).toEqual([[], 1]);

    await t.pushElsewhere("main", { "banner.txt": "theirs" });
    await t.says("Conflict in banner.txt");
    await git(path, "pull", "-q", "--ff-only");
    w.git(path, "checkout", "-q", "--detach", "chief/banner");
    w.git(path, "merge", "-q", "-X", "ours", "main");
    await git(path, "push", "-q", "origin", "HEAD:chief/banner");
    w.git(path, "checkout", "-q", "main");
    await t.says("needs tests");
    const head = await t.ci("success");
    await t.says("Done as");
    expect([w.git(path, "rev-parse", "main^2"), await w.needs()]).toEqual([head, []]);
  });

  test("the owner merges by hand while a question is open, and a revert takes back what they merged", async () => {
    const t = await setUp({ settings: { confirm: true } });
    const { w, remote } = t;
    await t.opened();
    await t.ci("success");
    await t.says("Needs your answer");
    expect(await w.needs()).toMatchObject([
      { kind: "final-approval", context: expect.stringMatching(/<http\S+\/pulls?\/1>/) },
    ]);
    await t.pushElsewhere("chief/banner", { "theirs.txt": "mine" });
    await t.ci("success");
    await remote.mergePull(1, "squash");
    await t.says("Done as");
    expect([t.main(), t.files(), await w.needs(), t.merges()]).toEqual([
      await t.onRemote("main"),
      ["README.md", "banner.txt", "theirs.txt"],
      [],
      [],
    ]);

    w.configure({ projects: { shop: { confirm: false } } });
    await w.chief("revert", "shop/banner");
    await t.cycleUntil(async () => (await remote.pulls()).length === 2);
    await t.ci("success", { branch: (await remote.pulls())[1].branch });
    await t.says("Reverted by");
    expect(t.files()).toEqual(["README.md"]);
  });

  test("closing it is a question, an edit of it stands, and a hold or a drop shows there", async () => {
    const t = await setUp();
    const { w, remote } = t;
    const pull = async () => (await remote.pulls())[0];
    await t.opened();
    await remote.editPull(1, { state: "closed", title: "My title", body: "My words" });
    await t.says("was closed without a merge");
    await w.chief("answer", (await w.needs())[0].id, "retry");
    await t.says("needs tests");

    await w.chief("hold", "shop/banner");
    await t.ci("failure");
    await t.cycle();
    await t.cycle();
    expect([await pull(), await remote.comments(1)]).toMatchObject([
      { state: "open", title: "WIP: My title" },
      [expect.stringContaining("on hold")],
    ]);
    await w.chief("approve", "shop/banner");
    await t.says("needs tests");
    expect([await pull(), w.calls("builder").length]).toMatchObject([{ title: "My title", body: "My words" }, 2]);

    await w.chief("drop", "shop/banner");
    await t.cycle();
    expect([(await pull()).state, (await remote.comments(1)).at(-1)]).toEqual([
      "closed",
      expect.stringContaining("dropped"),
    ]);
    const asked = t.forge.calls.length;
    await t.cycle();
    expect([t.forge.calls.length, t.merges(), (await remote.pulls()).length]).toEqual([asked, [], 1]);
  });

  test("someone else's commits are merged only with the owner's leave", async () => {
    const t = await setUp();
    const { w } = t;
    await t.opened();
    await t.pushElsewhere("chief/banner", { "theirs.txt": "theirs" }, "Colleague");
    await t.ci("success");
    await t.says("has commits by Colleague");
    const [question] = await w.needs();
    expect([t.merges(), recommendedOf(question)]).toEqual([[], "hold"]);
    await w.chief("answer", question.id, "approve");
    await t.says("Done as");
    expect(t.files()).toContain("theirs.txt");
  });

  test("a dropped order whose pull request the owner reopens and merges is back, as merged", async () => {
    const t = await setUp();
    const { w, remote } = t;
    await t.opened();
    await t.ci("pending");
    await w.chief("drop", "shop/banner");
    await t.cycleUntil(async () => (await remote.pulls())[0].state === "closed");
    await remote.editPull(1, { state: "open" });
    await t.ci("success");
    await remote.mergePull(1, "squash");
    await t.git(t.path, "pull", "-q", "--ff-only");
    await t.says("Merged. Approve it");
    await w.chief("approve", "shop/banner");
    await t.says("Done as");
    expect([w.calls("builder").length, (await w.show("shop/banner")).pr.state]).toEqual([1, "merged"]);
  });
});
