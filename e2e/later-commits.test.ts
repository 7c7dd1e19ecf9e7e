import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { requestAction } from "@/lib/actions/undoable";
import { answer, onlyQuestion } from "./support/check";
import { world } from "./support/night";
import { withRemote } from "./support/remote";
import { atGateTwo, screen } from "./support/screen";
import { shop } from "./support/shop";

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
