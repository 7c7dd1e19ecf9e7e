import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { answer, onlyQuestion, stagesOf, subjects, tree } from "./support/check";
import { world } from "./support/night";

async function night(scripts, settings = {}, config = {}) {
  const w = world(config);
  const repo = w.project("shop", settings);
  w.script(scripts);
  await w.approved("shop", { a: {} });
  await w.drain();
  return { w, repo };
}

describe("the reviewer", () => {
  test("that objects keeps main still, and the owner is asked after three rounds", async () => {
    const { w, repo } = await night({
      reviewer: () => ({ verdict: "object", findings: [{ severity: "high", text: "Wrong total" }] }),
    });
    expect((await onlyQuestion(w, "objection")).question).toContain("1 → 1 → 1");
    expect(subjects(w, repo)).toEqual(["Start"]);
    expect(tree(w, repo, "chief/a")).toContain("a.txt");
    expect(w.calls("builder").map((call) => call.prompt.includes("Wrong total"))).toEqual([false, true, true]);
    expect(w.calls("reviewer")[1].prompt).toMatch(
      /<earlier-findings>\n- \[high\] Wrong total[\s\S]*-shop\/a 1\n\+shop\/a 2/,
    );

    await answer(w, "objection", "approve");
    expect(subjects(w, repo)).toEqual(["A", "Start"]);
    expect(w.calls("builder")).toHaveLength(3);
  });

  test.each([
    [
      "exits 1 after writing a pass",
      ({ fs, resultFile }) => process.exit(fs.writeFileSync(resultFile, '{"verdict":"pass"}') ?? 1),
    ],
    ["leaves no result", () => process.exit(0)],
    ["writes garbage", ({ fs, resultFile }) => process.exit(fs.writeFileSync(resultFile, "LGTM!") ?? 0)],
    ["states no verdict", () => ({ findings: [] })],
    ["changes the tree", ({ write }) => write("a.txt", "the reviewer's own fix")],
    ["commits", ({ sh }) => void sh("git -c user.name=r -c user.email=r@example.com commit -q --allow-empty -m x")],
  ])("that %s has crashed: it is retried once, and the retry resumes at the review", async (_, reviewer) => {
    const { w, repo } = await night({ reviewer });
    expect(subjects(w, repo)).toEqual(["Start"]);
    expect(w.calls().map((call) => call.role)).toEqual(["builder", "reviewer", "reviewer"]);
    expect(await w.show("shop/a")).toMatchObject({ state: "needs-you" });

    w.script();
    await answer(w, "crash", "retry");
    expect(w.calls("builder")).toHaveLength(1);
    expect(subjects(w, repo)).toEqual(["A", "Start"]);
    expect(w.git(repo, "show", "main:a.txt")).toBe("shop/a 1");
  });

  test("objects with a medium finding whatever it states, and only logs a low one", async () => {
    const { w, repo } = await night({
      reviewer: ({ round }) => ({
        verdict: "pass",
        findings: [{ severity: round === 1 ? "medium" : "low", text: `Finding ${round}` }],
      }),
    });
    const order = await w.show("shop/a");
    expect(stagesOf(order).filter((line) => line.startsWith("review"))).toEqual(["review fail", "review pass"]);
    expect(JSON.stringify(order.evidence)).toContain("Finding 2");
    expect(w.git(repo, "log", "-p", "main")).not.toContain("shop/a 1");
  });

  test("is not asked again about a change that it has objected to", async () => {
    const { w } = await night({
      builder: ({ write }) => write("a.txt", "the same"),
      reviewer: ({ round }) => ({ verdict: round === 1 ? "object" : "pass", findings: [] }),
    });
    await onlyQuestion(w, "objection");
    expect(w.calls("reviewer")).toHaveLength(1);
  });
});

describe("the check", () => {
  test("sends its output back to the builder, and what it wrote is not committed", async () => {
    const { w, repo } = await night(
      { builder: ({ write, round }) => write("a.txt", round === 1 ? "bad" : "good") },
      {
        check:
          "echo junk > report.out; echo tidied >> README.md; if grep -qs bad a.txt; then echo 'a is bad'; exit 1; fi",
      },
    );
    expect(w.calls("builder")[1].prompt).toContain("a is bad");
    expect(await w.show("shop/a")).toMatchObject({ state: "done" });
    expect(w.git(repo, "show", "--name-only", "--format=", "main")).toBe("a.txt");
  });

  test("asks after three failures, and the owner's hint reaches the builder", async () => {
    const { w, repo } = await night({
      builder: ({ write, fs, prompt, round }) => {
        write("a.txt", String(round));
        return prompt.includes("Remove broken") ? fs.rmSync("broken") : write("broken", "");
      },
    });
    expect(w.calls().map((call) => call.role)).toEqual(["builder", "builder", "builder"]);
    expect(subjects(w, repo)).toEqual(["Start"]);
    const question = await answer(w, "check-failed", "revise", "--text", "Remove broken");
    expect(question.options.map((option) => option.key)).not.toContain("approve");
    expect(tree(w, repo)).toEqual(["README.md", "a.txt"]);
  });

  test.each(["no-such-program", "./README.md", "kill -KILL $$", "sh -c 'kill -SEGV $$'; exit $?"])(
    "`%s` is a crash, and costs the builder no round",
    async (check) => {
      const { w, repo } = await night({}, { check });
      await onlyQuestion(w, "crash");
      expect(w.calls().map((call) => call.role)).toEqual(["builder"]);
      expect(subjects(w, repo)).toEqual(["Start"]);
    },
  );
});

describe("the builder", () => {
  test("may ask in place of guessing; its edits are kept, it gives up its slot, and the answer resumes it", async () => {
    const w = world();
    const repo = w.project("shop");
    w.script({
      "builder a": ({ write, round, prompt }) => {
        write(`part${round}.txt`, /Answer: (.*)/.exec(prompt)?.[1] ?? "first half");
        if (round === 1)
          return { status: "question", question: "Which colour?", options: ["red", "blue"], recommendation: "blue" };
      },
    });
    await w.approved("shop", { a: {}, b: {} });
    await w.drain();
    expect(await w.states()).toEqual({ "shop/a": "needs-you", "shop/b": "done" });
    expect(tree(w, repo, "chief/a")).toContain("part1.txt");

    const question = await answer(w, "agent-question", "2");
    expect(question.options[1]).toMatchObject({ label: "blue", recommended: true });
    expect(readFileSync(join(repo, "part2.txt"), "utf8")).toBe("blue");
    expect(w.calls("builder").at(-1).prompt).toMatch(
      /## Goal[\s\S]*## Decisions[\s\S]*## In progress[\s\S]*## Next actions[\s\S]*## Files\n- part1.txt/,
    );
  });

  test("that changes nothing is a question, never done", async () => {
    const { w } = await night({ builder: () => ({ status: "done", summary: "It was there already." }) });
    expect((await onlyQuestion(w, "no-change")).context).toContain("It was there already.");
    await answer(w, "no-change", "drop");
    expect(await w.states()).toEqual({ "shop/a": "dropped" });
  });

  test("that crashes leaves its edits on its branch", async () => {
    const { w, repo } = await night({
      builder: ({ write, round }) => process.exit(write(`try${round}.txt`, "half") ?? 3),
    });
    await onlyQuestion(w, "crash");
    expect(tree(w, repo, "chief/a")).toEqual(["README.md", "try1.txt", "try2.txt"]);
    expect((await w.show("shop/a")).evidence.handoff).toContain("try2.txt");
  });

  test("that crashes on order after order is one question, and gets no more", async () => {
    const w = world({ dispatch: { concurrency: 1 } });
    w.project("shop");
    w.script({ builder: () => process.exit(1) });
    await w.approved("shop", { a: {}, b: {}, c: {}, d: {}, e: {} });
    await w.drain();
    expect(w.calls("builder")).toHaveLength(6);
    expect((await onlyQuestion(w, "crash")).orders).toHaveLength(5);
    w.script();
    await answer(w, "crash", "retry");
    expect(new Set(Object.values(await w.states()))).toEqual(new Set(["done"]));
  });

  test("that is not installed is one question with the fix", async () => {
    const w = world({ builder: "mine", agents: { mine: { type: "claude", bin: "~/no/claude" } } });
    for (const name of ["a", "b"]) {
      w.project(name);
      await w.approved(name, { one: {}, two: {} });
    }
    await w.drain();
    const question = await onlyQuestion(w, "setup");
    expect(question.orders).toHaveLength(4);
    expect(question.recommendation).toContain("no/claude");
  });
});
