import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { requestAction, undoAction } from "@/lib/actions/undoable";
import { addDevice, revokeDevice } from "@/lib/devices/devices";
import { findAction } from "@/lib/store/pending-actions";
import { onlyQuestion } from "./support/check";
import { world } from "./support/night";
import { atGateTwo, screen } from "./support/screen";
import { shop } from "./support/shop";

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
