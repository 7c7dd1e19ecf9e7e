import { describe, expect, test } from "vitest";
import { result, steps, tool } from "../test/model/claude";
import { onlyQuestion } from "./support/check";

import { builds, PASS, withClaude, works } from "./support/with-claude";

describe("a reviewer that reaches the cap of one call", () => {
  const reading = (turns) => {
    const look = tool("Glob", { pattern: "*" });
    const review = steps(...Array(turns).fill(look), PASS);
    return (request) => (builds(request) ? works(request) : { ...review(request), outputTokens: 100_000 });
  };

  test("goes on in its conversation, and the verdict of its last reply counts", async () => {
    const { w } = await withClaude(reading(5));
    await w.approved("shop", { a: {} });
    await w.drain();
    const { state, evidence } = await w.show("shop/a");
    const endings = evidence.jobs.filter((job) => job.what === "reviewer").map((job) => job.ending);
    expect([state, endings, Math.round(evidence.costUsd)]).toEqual(["done", ["capped", "result"], 6]);
  });

  test("asks for money only when the order's is spent", async () => {
    const { w } = await withClaude(reading(12));
    await w.approved("shop", { a: {} });
    await w.drain();
    expect((await onlyQuestion(w, "budget")).context).toContain("$10.00 of $10");
  });

  test("as the advisor, goes on too", async () => {
    const advice = steps(...Array(4).fill(tool("Glob", { pattern: "*" })), result({ recommendation: "Yes" }));
    const { w } = await withClaude((request) => ({ ...advice(request), outputTokens: 100_000 }));
    await w.orders("shop", { choose: { art: "decision" } });
    await w.drain();
    expect((await onlyQuestion(w, "decision")).recommendation).toBe("Yes");
  });
});
