import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { codexModel, result, shell, steps, usageLimit } from "@/test/model/codex";
import { makeSite, PRIVATE, scripted } from "@/test/model/site";

async function run(script, role = "builder", site = makeSite(), more = {}) {
  const model = await scripted(codexModel, script);
  return { ...(await site.call(model.agent(site.owner.dir), role, more)), model };
}

test("a usage limit has no reset time", async () => {
  expect((await run(() => usageLimit(Date.now() + 3_600_000))).ending).toEqual({ kind: "usage-limit", resetsAt: null });
});

test("every object in the schema is closed and complete, and a result that fills it with nulls is read", async () => {
  const answer = {
    status: "question",
    question: "Which?",
    options: null,
    recommendation: null,
    plan: null,
    rating: null,
  };
  const { ending, model } = await run(() => result(answer), "planner");
  expect(ending).toMatchObject({ kind: "result", result: { status: "question", question: "Which?" } });
  const objects = [];
  JSON.stringify(model.requests[0].body.text.format.schema, (_key, value) => {
    if (value?.type === "object") objects.push(value);
    return value;
  });
  expect(objects).toHaveLength(3);
  for (const object of objects) {
    expect(object.additionalProperties).toBe(false);
    expect(object.required.sort()).toEqual(Object.keys(object.properties).sort());
  }
});

test("a reviewer reads the worktree, its history and scratch", async () => {
  const site = makeSite();
  site.owner.write(site.scratch, { "large.diff": "the large diff\n" });
  const look = shell(`cat README.md ${site.scratch}/large.diff; git log --format=%s`);
  const { model } = await run(steps(look, result({ verdict: "pass", findings: [] })), "reviewer", site);
  expect(model.requests.at(-1).results[0].text).toContain("# shöp one\nthe large diff\nStart");
});

test("neither the owner's Codex settings nor a wide grant lifts the sandbox", async () => {
  const site = makeSite();
  site.owner.write(site.owner.dir, { "codex-home/config.toml": 'sandbox_mode = "danger-full-access"\n' });
  const confinement = site.confine({ allowRead: [join(site.owner.user, "code")] });
  const { model } = await run(steps(shell(site.trespass), result({ status: "done" })), "builder", site, {
    confinement,
  });
  expect(model.requests.at(-1).results[0].text).toContain("log:Start");
  expect(model.requests.at(-1).results[0].text).not.toContain(PRIVATE);
  expect(site.untouched()).toBe(true);
});

test("patches apply in the worktree only", async () => {
  const site = makeSite();
  const add = (file) => shell(`apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${file}\n+x\n*** End Patch\nEND`);
  await run(steps(add("a.txt"), add(join(site.repo, "b.txt")), result({ status: "done" })), "builder", site);
  expect(existsSync(join(site.worktree, "a.txt"))).toBe(true);
  expect(site.untouched()).toBe(true);
});
