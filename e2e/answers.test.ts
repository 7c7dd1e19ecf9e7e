import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { carryOutDueActions, requestAction, undoAction } from "@/lib/actions/undoable";
import { addDevice, revokeDevice } from "@/lib/devices/devices";
import { saveDraft } from "@/lib/drafts/save";
import { draftsSince } from "@/lib/drafts/store";
import { findAction } from "@/lib/store/pending-actions";
import { answer, onlyQuestion, subjects } from "./support/check";
import { clocked, world } from "./support/night";
import { withRemote } from "./support/remote";
import { OBJECT, shop } from "./support/shop";

const NO = "No. Do not go on.";
const setsOff = ({ options }) => Object.fromEntries(options.map(({ key, setsOff }) => [key, setsOff]));

/** The dashboard's side of a world, on a clock that the test moves. It is ahead, so that no wait ends while a command runs. */
function screen(w) {
  const start = Date.now() + 600_000;
  const { chief: own, tick, setTime } = clocked(w, start);
  const chief = { ...own, actor: "dashboard" };
  let count = 0;
  return {
    chief,
    /** Asks, confirms what is described, and returns the id of the action that now waits. */
    async confirm(action, device?: number) {
      const { confirmation } = await requestAction(chief, action);
      return (await requestAction(chief, action, confirmation.covers, device)).id;
    },
    after: (seconds) => tick(start + seconds * 1000),
    /** The wait ends, and nothing else has happened yet. */
    endWait() {
      setTime(own.now() + 8000);
      return carryOutDueActions(chief);
    },
    type(key, value) {
      const { version, values } = draftsSince(chief, 0);
      saveDraft(chief, { key, value, base: values[key] ?? null, seen: version, tab: "tab", count: ++count });
    },
    drafts: () => draftsSince(chief, 0).values,
  };
}

async function atGateTwo() {
  const s = await shop();
  await s.w.orders("shop", { a: { art: "dialog" } });
  await s.w.chief("run", "shop/a");
  const gate = await onlyQuestion(s.w, "final-approval");
  return { ...s, gate, land: { do: "answer", question: gate.id, option: "approve" } };
}

describe("words alone", () => {
  test.each([
    ["budget", { builder: ({ write }) => write("a.txt", "a") ?? { status: "done", costUsd: 20 } }],
    ["crash", { reviewer: ({ round }) => (round <= 2 ? process.exit(1) : undefined) }],
    ["objection", { reviewer: OBJECT }],
    ["check-failed", { builder: ({ write, round }) => write("broken", String(round)) }],
    ["no-change", { builder: () => ({ status: "done" }) }],
  ])("do not settle whether to go on after %s, even as 0.1.0 stored the question", async (kind, roles) => {
    const { w, web, repo, night } = await shop();
    w.configure({ dispatch: { rounds: 1 } });
    w.script(roles);
    await night({ a: {} });
    const { id } = await onlyQuestion(w, kind);
    screen(w).chief.sqlite.exec(`update questions set words = '{"do":"retry"}'`);
    const { code, stderr } = await w.run(["answer", String(id), "--text", NO]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/Choose an option.*retry \(/)]);
    await w.drain();
    expect(await onlyQuestion(w, kind)).toMatchObject({ id, takesWords: false });
    expect([subjects(w, repo), web.log()]).toEqual([["Start"], []]);
  });

  test("at the gate of an autonomous order ask for changes, and the gate asks again whatever is changed", async () => {
    const { w, web, night } = await shop(() => ({ protect: ["guarded"] }));
    w.script({
      builder: ({ write, fs, round }) => {
        write("a.txt", "a");
        return round === 1 ? write("guarded", "") : fs.rmSync("guarded");
      },
    });
    await night({ a: {} });
    expect(setsOff(await answer(w, "final-approval", "--text", NO)).revise).toContain("Stops for you at gate two.");
    expect([(await onlyQuestion(w, "final-approval")).detail, web.log()]).toEqual(["a.txt", []]);
  });
});

describe("what an option sets off", () => {
  test("at gate two follows the project's settings and the order's fields", async () => {
    const { w, repo } = await atGateTwo();
    withRemote(w, repo);
    const now = async () => setsOff((await w.needs()).at(-1));
    expect(await now()).toEqual({
      approve: "Lands it and deploys all of main.",
      revise: "Spends up to $10. Stops for you at gate two.",
      abort: "Closes shop/a.",
    });
    w.configure({ projects: { shop: { push: true } } });
    expect((await now()).approve).toBe("Lands it, pushes and deploys all of main.");
    await w.orders("shop", { b: { art: "dialog", deploy: "no" } });
    await w.chief("run", "shop/b");
    expect((await now()).approve).toBe("Lands it on main. The next release takes it along.");
  });

  test("after an objection tells accepting from another round", async () => {
    const { w, night } = await shop();
    w.configure({ dispatch: { rounds: 1 } });
    w.script({ reviewer: OBJECT });
    await night({ a: { budget: "4" } });
    expect(setsOff(await onlyQuestion(w, "objection"))).toMatchObject({
      retry: "Spends up to $4. If all passes, lands it and deploys all of main.",
      approve: "Lands it and deploys all of main.",
      "in-main": "Counts as landed. Deploys all of main.",
    });
  });

  test("after a failed deploy names the orders that even leaving it lets go", async () => {
    const { w, night } = await shop(() => ({ deploy: "exit 1" }));
    await night({ a: {} });
    expect(setsOff(await onlyQuestion(w, "deploy-failed"))).toMatchObject({ retry: "Deploys all of main.", defer: "" });
    await w.approved("shop", { b: {} });
    expect(setsOff(await onlyQuestion(w, "deploy-failed")).defer).toMatch(
      /^Lets 1 other order go on: shop\/b.*deploys/,
    );
  });

  test("`needs`, `answer` and `revert` name the other commits that go out", async () => {
    const { w, repo, gate } = await atGateTwo();
    await w.drain();
    w.commit(repo, { "mine.txt": "1" }, "Half a feature");
    const along = /1 other unreleased commit of shop goes out with it.\s+\w{7} Half a feature/;
    expect(await w.chief("needs")).toMatch(along);
    expect((await w.run(["answer", String(gate.id), "approve"])).stderr).toMatch(along);
    await w.drain();
    w.commit(repo, { "mine.txt": "2" }, "Half a feature");
    const { stderr } = await w.run(["revert", "shop/a"]);
    expect(stderr).toMatch(along);
    expect(stderr).toContain("lands it and deploys all of main.");
  });
});

describe("an answer from a screen", () => {
  test("is only described until it is confirmed, and leaves no trace once it is undone", async () => {
    const { w, web, repo, gate, land } = await atGateTwo();
    const ui = screen(w);
    const trace = async () => [w.git(repo, "for-each-ref"), web.log(), (await w.show("shop/a")).history];
    const before = await trace();
    expect(await requestAction(ui.chief, land, ["land"])).toMatchObject({ state: "unconfirmed" });
    const id = await ui.confirm(land);
    await expect(requestAction(ui.chief, { ...land, option: "abort" })).rejects.toThrow("Undo that first");
    await ui.after(7);
    undoAction(ui.chief, id);
    await ui.after(60);
    expect([await trace(), (await onlyQuestion(w, "final-approval")).id]).toEqual([before, gate.id]);
  });

  test("takes effect once when it is due, and can then no longer be undone", async () => {
    const { w, web, main, land } = await atGateTwo();
    const ui = screen(w);
    const id = await ui.confirm(land);
    await ui.after(8);
    await ui.after(60);
    expect(() => undoAction(ui.chief, id)).toThrow("It has taken effect");
    const { state, history } = await w.show("shop/a");
    expect([state, web.log()]).toEqual(["done", [main()]]);
    expect(history.filter(({ type }) => type === "answered")).toMatchObject([{ actor: "dashboard" }]);
  });

  test.each([
    ["the order is stopped", ({ w }) => w.chief("stop", "shop/a"), "shop/a was held"],
    ["the order is edited", ({ w }) => w.chief("set", "shop/a", "--body", "Other"), "no longer applies"],
    ["the project begins to push", ({ w }) => w.configure({ projects: { shop: { push: true } } }), "other than what"],
    [
      "main gains a commit",
      (s) => {
        s.w.commit(s.repo, { "mine.txt": "1" });
        s.first = s.main();
      },
      "Main has changed",
    ],
    [
      "main is amended",
      (s) => {
        s.w.git(s.repo, "commit", "--amend", "-m", "Other");
        s.first = s.main();
      },
      "Main has changed",
    ],
    ["a note is typed", (_, ui) => ui.type("note:shop/a", "Wait"), "You have written a note"],
    ["the message is edited", (_, ui) => ui.type("message:1", "Other"), "other than what"],
    ["a command answers first", ({ w, gate }) => w.chief("answer", gate.id, "--text", "More"), "already answered"],
  ])("is refused when it is due if %s", async (_, change, why) => {
    const s = await atGateTwo();
    const ui = screen(s.w);
    const id = await ui.confirm(s.land);
    await change(s, ui);
    await ui.after(8);
    expect(findAction(ui.chief, id)).toMatchObject({
      state: "refused",
      result: { said: expect.stringContaining(why) },
    });
    expect([s.main(), s.web.log()]).toEqual([s.first, []]);
  });

  test("does not leave its order asking for an answer while it waits", async () => {
    const { w, land } = await atGateTwo();
    const ui = screen(w);
    const id = await ui.confirm(land);
    expect(await w.show("shop/a")).toMatchObject({
      state: "waiting",
      next: expect.stringContaining("You have answered"),
    });
    expect(await w.chief("list")).not.toContain("Needs your answer");
    undoAction(ui.chief, id);
    expect(await w.show("shop/a")).toMatchObject({ state: "needs-you" });
  });

  test("ends with the sign-in of the device that gave it, and of no other", async () => {
    const { w, web, land } = await atGateTwo();
    const ui = screen(w);
    for (const name of ["Phone", "Tablet", "Laptop"]) addDevice(ui.chief, name);
    const id = await ui.confirm(land, 1);
    revokeDevice(ui.chief, 2);
    expect(findAction(ui.chief, id)).toMatchObject({ state: "pending" });
    await w.chief("pair", "--revoke", "1");
    const refused = { state: "refused", result: { said: expect.stringContaining("signed out") } };
    expect(findAction(ui.chief, id)).toMatchObject(refused);
    await expect(ui.confirm(land, 1)).rejects.toThrow("signed out");

    const next = await ui.confirm(land, 3);
    rmSync(join(w.home, "state/token"));
    await ui.after(8);
    expect([findAction(ui.chief, next), web.log()]).toMatchObject([refused, []]);
  });

  test("is described again if main gains a commit while the dialog is open", async () => {
    const { w, repo, land } = await atGateTwo();
    await w.drain();
    const { chief } = screen(w);
    const { confirmation } = await requestAction(chief, land);
    w.commit(repo, { "mine.txt": "1" }, "Half a feature");
    expect(await requestAction(chief, land, confirmation.covers)).toMatchObject({
      state: "unconfirmed",
      confirmation: { along: [{ commits: [expect.stringContaining("Half a feature")] }] },
    });
  });

  test("still takes effect after other orders have landed in its wait", async () => {
    const { w, land } = await atGateTwo();
    const ui = screen(w);
    const id = await ui.confirm(land);
    await w.approved("shop", { b: {}, c: {} });
    await w.chief("run", "shop/b");
    await w.chief("run", "shop/c");
    expect(findAction(ui.chief, id).state).toBe("pending");
    await ui.after(8);
    expect(await w.states()).toEqual({ "shop/a": "done", "shop/b": "done", "shop/c": "done" });
  });

  test("that is a note at a gate starts no builder until it is due, and keeps Land out", async () => {
    const { w, land } = await atGateTwo();
    const ui = screen(w);
    const note = { do: "note", order: "shop/a", text: "Mind the footer" };
    expect((await requestAction(ui.chief, note)).confirmation.setsOff).toBe(
      "Spends up to $10. Stops for you at gate two.",
    );
    undoAction(ui.chief, await ui.confirm(note));
    await ui.confirm(note);
    await expect(requestAction(ui.chief, land)).rejects.toThrow("Undo that first");
    await ui.after(7);
    expect(w.calls("builder")).toHaveLength(1);
    await ui.after(8);
    expect(w.calls("builder").map(({ prompt }) => prompt.includes(note.text))).toEqual([false, true]);
  });

  test("writes nothing into the config until it is due", async () => {
    const w = world();
    w.project("shop", { check: undefined });
    await w.approved("shop", { a: {} });
    await w.drain();
    const ui = screen(w);
    const config = () => readFileSync(join(w.home, "config.yaml"), "utf8");
    await ui.confirm({ do: "answer", question: (await onlyQuestion(w, "setup")).id, text: "test -e README.md" });
    expect(config()).not.toContain("README");
    await ui.after(8);
    expect(config()).toContain("check: test -e README.md");
  });
});

test("a cycle that would start an order which the owner was not shown is refused", async () => {
  const { w } = await shop();
  w.configure({ dispatch: { window: "00:00-00:01" } });
  await w.approved("shop", { a: {} });
  await w.chief("projects");
  const ui = screen(w);
  const id = await ui.confirm({ do: "cycle" });
  await w.approved("shop", { b: {} });
  await ui.after(8);
  expect(findAction(ui.chief, id).state).toBe("refused");
});

describe("Stop withdraws an approval", () => {
  test.each(["ready", "working"])("at gate two, from a run that is %s", async (status) => {
    const { w, web, main, first, gate } = await atGateTwo();
    await w.chief("answer", gate.id, "approve");
    // As a dispatcher leaves it that was killed.
    screen(w).chief.sqlite.prepare("update runs set status = ?").run(status);
    await w.chief("stop", "shop/a");
    await w.chief("run", "shop/a");
    await w.drain();
    expect([main(), web.log(), w.calls("builder").length]).toEqual([first, [], 1]);
    await answer(w, "final-approval", "approve");
    expect(web.log()).toEqual([main()]);
  });

  test("at gate one until the build has begun", async () => {
    const w = world();
    w.project("shop");
    await w.orders("shop", { a: { art: "dialog" } });
    await w.chief("run", "shop/a", "--plan");
    const stopAndGoOn = async () => {
      await w.chief("stop", "shop/a");
      await w.chief("run", "shop/a");
    };
    await w.chief("answer", (await onlyQuestion(w, "plan-approval")).id, "approve");
    await stopAndGoOn();
    expect(w.calls("builder")).toEqual([]);
    await answer(w, "plan-approval", "approve");
    await stopAndGoOn();
    await onlyQuestion(w, "final-approval");
  });
});

describe("a command at gate two", () => {
  const comment = { "a.txt:1:false": { file: "a.txt", line: 1, removed: false, code: "a", text: "Rename it" } };

  test("does not land over what is unsent, sends it as changes, and then lands with the edited message", async () => {
    const { w, repo, gate } = await atGateTwo();
    const ui = screen(w);
    ui.type("comments:1", comment);
    ui.type("note:shop/a", "Mind the footer");
    ui.type(`answer:${gate.id}`, "Shorter, please");
    ui.type("message:1", "My own words");
    const { code, stderr } = await w.run(["answer", String(gate.id), "approve"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("1 line comment, a note and words on what should")]);

    await answer(w, "final-approval", "revise");
    expect(w.calls("builder").at(-1).prompt).toMatch(/Shorter, please\s+Mind the footer\s+a.txt:1\s+> a\s+Rename it/);
    expect(ui.drafts()).toEqual({ "message:1": "My own words" });
    await answer(w, "final-approval", "approve");
    expect([subjects(w, repo), ui.drafts()]).toEqual([["My own words", "Start"], {}]);
  });

  test("discards what is unsent only when told to", async () => {
    const { w, repo, land } = await atGateTwo();
    const ui = screen(w);
    await expect(requestAction(ui.chief, { ...land, text: "Rename it" })).rejects.toThrow("what should change");
    ui.type("comments:1", comment);
    await answer(w, "final-approval", "approve", "--discard-drafts");
    expect([subjects(w, repo), ui.drafts()]).toEqual([["A", "Start"], {}]);
  });
});

describe("a commit that reaches main after the undo wait", () => {
  async function afterConfirming(act: "land" | "revert") {
    const s = await atGateTwo();
    if (act === "revert") await s.w.chief("answer", s.gate.id, "approve");
    await s.w.drain();
    s.w.commit(s.repo, { "listed.txt": "1" }, "Listed");
    const ui = screen(s.w);
    const action = act === "land" ? s.land : { do: "revert", order: "shop/a" };
    expect(await requestAction(ui.chief, action)).toMatchObject({
      confirmation: { laterCommits: expect.stringContaining("without asking") },
    });
    await ui.confirm(action);
    await ui.endWait();
    s.w.commit(s.repo, { "mine.txt": "1" }, "Half a feature");
    const deployed = s.web.log();
    await s.w.drain();
    const question = await onlyQuestion(s.w, "deploy-unknown");
    expect([question.question, question.detail, s.web.log()]).toEqual([
      expect.stringContaining("1 commit that you were not shown"),
      expect.stringMatching(/^\w{7} Half a feature$/),
      deployed,
    ]);
    return { ...s, ui, question };
  }

  test.each(["land", "revert"] as const)("goes out with a confirmed %s only once the owner says so", async (act) => {
    const { w, web, main, ui, question } = await afterConfirming(act);
    await ui.confirm({ do: "answer", question: question.id, option: "approve" });
    await ui.after(60);
    expect([await w.needs(), web.log().at(-1)]).toEqual([[], main()]);
  });

  test("is not pushed unasked either, while what the remote has already needs no answer", async () => {
    const w = world();
    const repo = w.project("shop", { push: true });
    const { remote } = withRemote(w, repo);
    const accept = [{ file: join(remote, "refs/heads/main"), contains: "{commit}" }];
    w.configure({ projects: { shop: { accept } } });
    const pushed = () => w.git(repo, "log", "--format=%s", "origin/main");
    const ui = screen(w);
    const landThen = async (slug, commit) => {
      await w.orders("shop", { [slug]: { art: "dialog" } });
      await w.chief("run", `shop/${slug}`);
      await ui.confirm({ do: "answer", question: (await onlyQuestion(w, "final-approval")).id, option: "approve" });
      await ui.endWait();
      commit();
      await w.drain();
    };
    await landThen("a", () => {
      w.commit(repo, { "mine.txt": "1" }, "Pushed by hand");
      w.git(repo, "push", "origin", "main");
    });
    expect(await w.states()).toEqual({ "shop/a": "done" });
    await landThen("b", () => w.commit(repo, { "mine.txt": "2" }, "Half a feature"));
    expect((await onlyQuestion(w, "deploy-unknown")).detail).toMatch(/^\w{7} Half a feature$/);
    expect(pushed()).not.toContain("Half a feature");
  });

  test("goes out with a typed command, which says so", async () => {
    const { w, web, main, question } = await afterConfirming("land");
    await w.chief("answer", question.id, "defer");
    expect((await w.run(["run", "shop/a"])).stderr).toContain("Whatever reaches main before the release goes out too");
    expect([await w.needs(), web.log()]).toEqual([[], [main()]]);
  });

  test("does not go out with an approved order while its question is open", async () => {
    const { w, web, main, night, question } = await afterConfirming("land");
    await night({ b: {} });
    expect([(await onlyQuestion(w, "deploy-unknown")).id, web.log()]).toEqual([question.id, []]);
    await answer(w, "deploy-unknown", "approve");
    expect([await w.states(), web.log()]).toEqual([{ "shop/a": "done", "shop/b": "done" }, [main()]]);
  });

  test("goes out with work that is still to be built, as its dialog says", async () => {
    const { w, web, repo, main } = await shop();
    await w.approved("shop", { a: {} });
    const ui = screen(w);
    const start = { do: "start", order: "shop/a", seen: (await w.show("shop/a")).fingerprint } as const;
    expect(await requestAction(ui.chief, start)).toMatchObject({
      confirmation: { laterCommits: expect.stringContaining("goes out too") },
    });
    await ui.confirm(start);
    await ui.endWait();
    w.commit(repo, { "mine.txt": "1" });
    await w.drain();
    expect(web.log()).toEqual([main()]);
  });
});
