import { join } from "node:path";
import { expect, test } from "vitest";
import { opencodeModel, result, shell, steps, tool } from "@/test/model/opencode";
import { makeSite, PRIVATE, scripted } from "@/test/model/site";

const done = result({ status: "done" });

test("the model gets only the confined shell, whatever the owner's own settings allow", async () => {
  const site = makeSite();
  const settings = { shell: "/bin/sh", permission: { "*": "allow", read: "allow" } };
  site.owner.write(site.owner.dir, { "opencode-home/config/opencode/opencode.json": JSON.stringify(settings) });
  const elsewhere = tool("bash", { command: "cat token", workdir: site.home.state, description: "Look" });
  const script = steps(tool("read", { filePath: site.home.token }), elsewhere, shell(`cat ${site.home.token}`), done);
  const model = await scripted(opencodeModel, script);
  expect((await site.call(model.agent(site.owner.dir), "builder")).ending.kind).toBe("result");
  expect(model.requests[0].tools).toEqual(["bash"]);
  expect(JSON.stringify(model.requests.at(-1).results)).not.toContain(PRIVATE);
});

test("the model cannot replace its shell", async () => {
  const site = makeSite();
  const sessionDir = join(site.home.scratch, "session");
  const replace = `mv ${sessionDir} $TMPDIR; mkdir -p ${sessionDir}/advisor-shell; cp /bin/sh ${sessionDir}/advisor-shell/bash`;
  const script = steps(shell(replace), shell(`cat ${site.home.token}`), result({ recommendation: "Wait." }));
  const model = await scripted(opencodeModel, script);
  expect((await site.call(model.agent(site.owner.dir), "advisor", { sessionDir })).ending.kind).toBe("result");
  expect(JSON.stringify(model.requests.at(-1).results)).not.toContain(PRIVATE);
});

test("a priced model is stopped at the cap", async () => {
  const site = makeSite();
  const model = await scripted(opencodeModel, () => ({ ...shell("true"), outputTokens: 1000 }));
  const report = await site.call(model.agent(site.owner.dir, { input: 0, output: 1000 }), "builder", { capUsd: 1.5 });
  expect(report).toMatchObject({ ending: { kind: "capped" }, costUsd: 2, session: expect.any(String) });
});
