import { describe, expect, test } from "vitest";
import { requestAction } from "@/lib/actions/undoable";
import { answer, onlyQuestion, subjects } from "./support/check";
import { withRemote } from "./support/remote";
import { atGateTwo, screen } from "./support/screen";
import { OBJECT, shop } from "./support/shop";

const NO = "No. Do not go on.";
const setsOff = ({ options }) => Object.fromEntries(options.map(({ key, setsOff }) => [key, setsOff]));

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
