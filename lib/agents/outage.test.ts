import { describe, expect, test } from "vitest";
import { claudeModel } from "@/test/model/claude";
import { codexModel } from "@/test/model/codex";
import { opencodeModel } from "@/test/model/opencode";
import { breakOff, fault, hangUp, result, stall, steps } from "@/test/model/server";
import { makeSite, scripted } from "@/test/model/site";

describe.each([
  ["Claude Code", claudeModel],
  ["Codex", codexModel],
  ["OpenCode", opencodeModel],
])("the real %s", (_name, makeModel) => {
  /** What a reviewer's call ends in, for each script side by side. Null is a server that refuses connections. */
  const endings = (...scripts) =>
    Promise.all(
      scripts.map(async (script) => {
        const site = makeSite();
        const model = await scripted(makeModel, script);
        if (!script) await model.close();
        return (await site.call(model.agent(site.owner.dir), "reviewer")).ending.kind;
      }),
    );

  test.each([429, 500, 503, 529])("takes a %i for an outage", async (status) => {
    expect(await endings(() => fault(status))).toEqual(["outage"]);
  });

  test("takes a refused connection, a dropped one and a broken stream for an outage", async () => {
    expect(await endings(null, hangUp, breakOff)).toEqual(["outage", "outage", "outage"]);
  });

  test("takes a bad request for a crash", async () => {
    expect(await endings(() => fault(400))).toEqual(["crash"]);
  });
});

test("OpenCode's verdict in the reply that reaches the cap counts", async () => {
  const site = makeSite();
  // The CLI asks again at once. An answer could arrive before it is stopped, and add to the cost.
  const script = steps({ ...result({ verdict: "pass" }), outputTokens: 2000 }, stall());
  const model = await scripted(opencodeModel, script);
  const report = await site.call(model.agent(site.owner.dir, { input: 0, output: 1000 }), "reviewer", { capUsd: 1 });
  expect(report).toMatchObject({ ending: { kind: "result", result: { verdict: "pass" } }, costUsd: 2 });
});
