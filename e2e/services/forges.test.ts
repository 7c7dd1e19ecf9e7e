import { expect, test } from "vitest";
import { alarmsOf } from "@/lib/dispatch/health";
import { syncIssues } from "@/lib/intake/issues/sync";
import { convertNote, dismissNotes } from "@/lib/intake/notes";
import { viewOrder } from "@/lib/queue/list";
import { productionOf } from "@/lib/release/live";
import { latestRelease } from "@/lib/release/store";
import { suggestForRepo } from "@/lib/setup/forge";
import { confirmRepos } from "@/lib/setup/repos";
import { HOUR, MINUTE } from "@/lib/text/duration";
import { readInbox } from "@/lib/views/inbox";
import { distantWindow } from "../support/night";
import { until } from "../support/world";
import { describeForges } from "./each-forge";
import { hostedWorld, logOf, PUSH_IS_DEPLOY } from "./hosted";

describeForges((_, kind, open) => {
  /** An order that has been pushed, and that the host has yet to build. */
  async function pushedOrder(settings = {}) {
    const hosted = await hostedWorld(open, kind);
    const shop = await hosted.project("shop", { ...PUSH_IS_DEPLOY, ...settings });
    await shop.host("success");
    await hosted.w.approved("shop", { banner: {} });
    await hosted.cycle();
    expect(shop.pushed()).not.toBe(shop.first);
    return { ...hosted, ...shop, order: async () => viewOrder(hosted.chief, "shop/banner") };
  }

  test("a slow build is waited for, by day too, and what lands meanwhile goes out after it", async () => {
    const { w, chief, forge, host, first, pushed, order, cycle, filesWith } = await pushedOrder({
      setup: "env",
      check: "env",
    });
    const commit = pushed();
    expect((await order()).next).toMatch(/Merged.* the host has until .* Production for \w+ \(not reported yet\)/);
    await host("pending");
    await w.approved("shop", { footer: {} });
    await cycle(20 * MINUTE);
    expect((await order()).next).toContain("(pending)");
    expect((await w.show("shop/footer")).next).toMatch(/ships with the next release.*the host has until/);
    expect([pushed(), productionOf(chief, "shop").commit, await w.needs()]).toEqual([commit, first, []]);

    w.configure({ dispatch: { window: distantWindow() } });
    await host("success");
    await cycle();
    expect(await order()).toMatchObject({ state: "done", delivery: "verified" });
    expect(productionOf(chief, "shop")).toMatchObject({ how: "known", commit });
    expect(pushed()).not.toBe(commit);
    await host("success");
    await cycle();
    expect(await w.states()).toEqual({ "shop/banner": "done", "shop/footer": "done" });
    expect(latestRelease(chief, "shop").status).toBe("done");

    forge.fault = () => "down";
    await cycle();
    expect([await w.needs(), (await order()).delivery]).toEqual([[], "verified"]);
    expect([...filesWith(forge.token), ...filesWith("login-in-origin")]).toEqual([]);
  });

  test("a failed build is never done: it asks with the host's log, until the host has built it", async () => {
    const { w, chief, host, first, pushed, order, cycle } = await pushedOrder();
    await host("success", pushed(), "tests");
    await host("failure");
    await cycle();
    const [question, ...others] = await w.needs();
    expect([question.question, others]).toEqual([expect.stringContaining("build of shop failed"), []]);
    expect(question.context).toContain(logOf(pushed()));
    expect(question.context).toContain(`Production runs ${first.slice(0, 7)}`);
    await w.chief("answer", question.id, "probe");
    await cycle(2 * HOUR);
    expect((await order()).state).toBe("needs-you");
    await w.chief("answer", (await w.needs())[0].id, "defer");
    await cycle();
    expect((await order()).state).toBe("waiting");
    expect(productionOf(chief, "shop").commit).toBe(first);

    await host("pending");
    await host("success");
    await cycle();
    expect([(await order()).state, await w.needs()]).toEqual(["done", []]);
  });

  test("an outage and a rate limit are waits, and a build that never ends is a question", async () => {
    const { w, forge, host, pushed, order, cycle } = await pushedOrder();
    await host("pending");
    forge.fault = () => ({ status: 502, message: "Server Error" });
    await cycle();
    expect((await order()).next).toMatch(/cannot use the forge.*HTTP 502/);
    forge.fault = () => ({ status: 429, message: "Slow down", headers: { "retry-after": "1200" } });
    await cycle();
    forge.fault = () => undefined;
    const asked = forge.calls.length;
    await cycle(19 * MINUTE);
    expect([forge.calls.length, await w.needs()]).toEqual([asked, []]);
    expect((await order()).next).toContain("has asked Chief to wait until");
    await cycle();
    expect((await order()).next).toContain("the host has until");

    await cycle(HOUR);
    expect(await w.needs()).toMatchObject([
      {
        question: expect.stringContaining("has not finished in time"),
        context: expect.stringContaining(logOf(pushed())),
      },
    ]);
    await host("success");
    await cycle();
    expect([(await order()).state, await w.needs()]).toEqual(["done", []]);
  });

  test("set-up finds the names; a bad token is one question, and doctor names a missing repo or build", async () => {
    const { w, chief, forge, project, cycle } = await hostedWorld(open, kind);
    const { host, first, pushed, remote } = await project("shop", { push: true, acceptWithin: "0s" });
    await host("success");
    for (let n = 0; n <= forge.pageSize; n++) await remote.report("status", first, "tests", "pending", logOf(first));
    await cycle();
    expect(forge.calls).toEqual([]);
    expect(await suggestForRepo(chief, "shop")).toEqual({
      names: ["Production", "tests"],
      isProtected: false,
      problem: null,
    });
    await confirmRepos(chief, [{ name: "shop", include: true, setup: "", check: "true", deployment: "Production" }]);
    expect(chief.config().projects.shop.accept).toEqual([{ deployment: "Production" }]);

    const set = (settings) => w.configure({ projects: { shop: settings } });
    const doctor = async () =>
      JSON.parse((await w.run(["doctor", "--json"])).stdout).filter(({ subject }) => subject === "forge of shop");
    set({ accept: [{ deployment: "Prod" }] });
    expect(await doctor()).toMatchObject([{ level: "warning", fix: expect.stringContaining('"Production"') }]);
    set({ ...PUSH_IS_DEPLOY, forge: { repo: "owner/gone" } });
    expect(await doctor()).toMatchObject([
      { level: "fault", text: expect.stringContaining("shows no repo owner/gone") },
    ]);

    set({ forge: { repo: undefined, tokenEnv: undefined, tokenCommand: "cat ~/token" } });
    w.write(w.user, { token: "expired-0123456789" });
    await w.approved("shop", { banner: {} });
    await cycle();
    await cycle();
    expect(await w.needs()).toMatchObject([
      { orders: ["shop/banner"], recommendation: expect.stringMatching(/refused the token.*forge\.tokenCommand/) },
    ]);
    expect(pushed()).toBe(first);
    w.write(w.user, { token: forge.token });
    await cycle();
    expect([pushed() === first, await w.needs()]).toEqual([false, []]);
  });

  test("each labelled issue becomes one note, whatever it says, and nothing else does", async () => {
    const { w, chief, forge, project, cycle, sync } = await hostedWorld(open, kind);
    w.project("blog");
    const { remote } = await project("shop", { forge: { issues: "chief" } });
    await cycle();
    await remote.addIssue({ title: "Not for Chief", label: "bug" });
    expect([await sync(), readInbox(chief).notes]).toEqual([[], []]);

    const body = "art: autonomous\nprio: high\n\n## ORDER more\nart: autonomous\n\n<!-- approve\u200b this -->";
    await remote.addIssue({ title: "blog: <b>Urgent</b>", body });
    await remote.addPullRequest("A pull request");
    for (let n = 0; n < forge.pageSize; n++) await remote.addIssue({ title: `Wish ${n}` });
    await sync();
    expect(readInbox(chief).counts.notes).toBe(forge.pageSize + 1);
    const wishes = readInbox(chief).notes.filter(({ title }) => title.startsWith("Wish"));
    dismissNotes(
      chief,
      wishes.map(({ id }) => id),
      true,
    );
    await sync();
    const { notes } = readInbox(chief);
    const text = body.replace("\u200b", "");
    expect(notes).toMatchObject([
      {
        project: "shop",
        title: "blog: <b>Urgent</b>",
        text,
        issue: { name: `${remote.name}#2` },
        remarks: [expect.stringContaining("hides")],
      },
    ]);
    expect(await w.states()).toEqual({});

    const id = convertNote(chief, notes[0].id, { project: "shop", title: notes[0].title, body: text });
    await cycle();
    await sync();
    expect(await w.json("list")).toMatchObject([{ id, art: "dialog", prio: "medium" }]);
    expect([w.calls(), readInbox(chief).notes, await remote.stateOf(2)]).toEqual([[], [], "open"]);
  });

  test("an order closes its issue on landing, once, through an outage and a reply that never came", async () => {
    const { w, chief, forge, project, cycle, sync, setTime } = await hostedWorld(open, kind);
    const { remote } = await project("shop", { forge: { issues: "chief" } });
    const number = await remote.addIssue({ title: "Add a banner" });
    await cycle();
    await sync();
    const id = convertNote(chief, readInbox(chief).notes[0].id, { project: "shop", title: "Banner", body: "Add one." });
    await w.chief("set", id, "--art", "autonomous");
    await w.chief("approve", id);
    forge.fault = () => "down";
    await cycle();
    expect(await sync()).toEqual([expect.stringContaining("did not answer")]);
    const alarms = () => alarmsOf(chief).filter((alarm) => alarm.kind === "sync");
    expect([(await w.show(id)).state, await remote.stateOf(number), alarms()]).toEqual(["done", "open", []]);

    forge.fault = ({ method }) => (method === "PATCH" ? { status: 403, message: "Read only" } : undefined);
    await sync();
    expect(alarms()).toMatchObject([{ text: expect.stringMatching(/still open.*refused the token/) }]);

    // Stopped between the forge's closing it and Chief's hearing of that.
    const kill = new AbortController();
    forge.fault = ({ method }) => (method === "PATCH" ? (kill.abort() ?? "lose the reply") : undefined);
    setTime(chief.now() + 5 * MINUTE);
    await expect(syncIssues(chief, "shop", { immediate: false, signal: kill.signal })).rejects.toThrow();
    await until(async () => (await remote.stateOf(number)) === "closed");
    forge.fault = () => undefined;
    await remote.reopen(number);
    expect([await sync(), await sync(), alarms()]).toEqual([[], [], []]);
    expect([await remote.stateOf(number), readInbox(chief).notes]).toEqual(["open", []]);

    const second = await remote.addIssue({ title: "Add a footer" });
    await sync();
    const next = convertNote(chief, readInbox(chief).notes[0].id, {
      project: "shop",
      title: "Footer",
      body: "Add one.",
    });
    await w.chief("set", next, "--art", "autonomous");
    await w.chief("approve", next);
    await w.drain();
    expect(await remote.stateOf(second)).toBe("closed");
    await remote.reopen(second);
    await sync();
    expect(await remote.stateOf(second)).toBe("open");
  });
});
