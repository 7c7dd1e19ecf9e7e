import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { afterAll, afterEach, expect, test } from "vitest";
import { openHome } from "@/lib/home/paths";
import { SAVED_AS } from "@/test/samples";
import { makeScratch } from "@/test/scratch";
import { loadConfig, parseConfig } from "./load";

const scratch = makeScratch();
const home = openHome(scratch.env);
afterEach(() => rmSync(home.config, { force: true }));
afterAll(scratch.remove);
const parse = (text) => parseConfig(text, home);

test("no file, an empty one and keys without values all mean the defaults", () => {
  const defaults = loadConfig(home);
  expect(defaults).toMatchObject({ port: 4747, roots: [], dispatch: { timeout: 1_800_000 } });
  for (const text of [
    "",
    "# Later\n",
    "---\n",
    "roots:\n  -\nport:\ndispatch:\n  window:\nagents:\n  claude:\nroles:\n  advisor:",
  ]) {
    expect(parse(text)).toEqual(defaults);
  }
  expect(parse("projects:\n  shop:\n  env:\n    check:").projects).toMatchObject({
    shop: { sandbox: true },
    env: { copy: [] },
  });
});

test("an unchanged file is not parsed again, and every change is seen", () => {
  writeFileSync(home.config, "port: 1111");
  expect(loadConfig(home)).toBe(loadConfig(home));
  writeFileSync(home.config, "port: 2222");
  expect(loadConfig(home).port).toBe(2222);
  writeFileSync(home.config, "port: nope");
  expect(() => loadConfig(home)).toThrow("line 1: port");
});

const FULL = `roots: [~/code, repos, ~]
dispatch: { schedule: "0 * * * *" }
agents:
  mine: { type: command, command: [node, ~/agent.js, ./x, 010], env: { V: 1.10 }, allowRead: ~/lib }
  claude: { type: claude, bin: claude-beta }
  codex: { type: codex, bin: bin/codex }
projects:
  café: &shared
    path: ~/code/shop
    branch: 2.0
    check: "! grep -r TODO ~/x"
    allowWrite: [cache]
    accept: [{ file: ~/www/index.html, contains: 1.10 }, { file: dist/a }]
  007:
    <<: *shared
    allowWrite: ~
`;

test("cursor and gemini exist without settings, and an agent of another type may keep either name", () => {
  expect(parse("agents: { cursor: { model: gpt-5 } }").agents).toMatchObject({
    cursor: { type: "acp", command: ["agent", "acp"], model: "gpt-5" },
    gemini: { type: "acp", command: ["gemini", "--acp"] },
  });
  const { gemini } = parse("agents: { gemini: { type: command, bin: my-gemini } }").agents;
  expect(gemini).toMatchObject({ type: "command", command: [] });
  expect(() => parse("agents: { other: { type: acp } }")).toThrow("an acp agent needs command");
});

test("expands paths, and leaves commands and number-like text as written", () => {
  const config = parse(FULL);
  expect(config.roots).toEqual([`${home.user}/code`, `${home.root}/repos`, home.user]);
  expect(config.agents).toMatchObject({
    mine: {
      command: ["node", `${home.user}/agent.js`, "./x", "010"],
      env: { V: "1.10" },
      allowRead: [`${home.user}/lib`],
    },
    claude: { bin: "claude-beta" },
    codex: { bin: `${home.root}/bin/codex` },
  });
  expect(config.projects.café).toMatchObject({
    path: `${home.user}/code/shop`,
    branch: "2.0",
    check: "! grep -r TODO ~/x",
    allowWrite: [`${home.root}/cache`],
    accept: [{ file: `${home.user}/www/index.html`, contains: "1.10" }, { file: "dist/a" }],
  });
  expect(config.projects["007"]).toMatchObject({ branch: "2.0", allowWrite: [] });
});

const { "colour codes": _, ...ways } = SAVED_AS;
const pasted = (text) => text.replace(/^[^"\n]+/gm, (part) => part.replaceAll(" ", "\u00A0"));

test.each(Object.entries({ ...ways, "no-break spaces": pasted }))("reads the same with %s", (_, save) => {
  expect(parse(save(FULL))).toEqual(parse(FULL));
});

test.each([
  ["port: 1\nrots: []", 'line 2: rots: unknown key. Did you mean "roots"?'],
  ["budget:\n  per_day: 5", 'line 2: budget.per_day: unknown key. Did you mean "perDay"?'],
  ["projects:\n  shop:\n    chekc:", 'line 3: projects.shop.chekc: unknown key. Did you mean "check"?'],
  ["projects:\n  a:\n    accept:\n      -\n      - file: x\n        contain: y", /line 6: .*Did you mean "contains"/],
  ["agents:\n  a: { type: claude, modle: x }", 'Did you mean "model"?'],
  ["roles:\n  planer: claude", /line 2: roles.planer: .*Did you mean "planner"/],
  ["window: always", 'It belongs under "dispatch"'],
  ["projects:\n  shop:\n  check: npm test", "line 3: projects.check: expected settings"],
  ["\ndispatch:\n  timeout: 30", "line 3: dispatch.timeout: expected a duration"],
  ["dispatch:\n  schedule: every night", "line 2: dispatch.schedule: expected a cron schedule"],
  ["dispatch:\n  schedule: */5 * * * *", /line 2: schedule: .*in quotes/],
  ["builder: cluade", 'line 1: builder: there is no agent named "cluade". Did you mean "claude"?'],
  ["reviewer: constructor", "no agent named"],
  ["projects:\n  a:\n    roles:\n      advisor: x", "line 4: projects.a.roles.advisor: there is no agent"],
  ["agents:\n  a:\n    model: x", "line 2: agents.a.type: expected one of claude"],
  ["projects:\n  a:\n    check: ! grep -q x y | cat", /line 3: check: .*"!".*in quotes/],
  ["projects:\n  a:\n    check: !grep x", /line 3: check: .*"!"/],
  ["projects:\n  a:\n    check: echo a: b", /line 3: check: .*in quotes/],
  ["projects:\n  a/b:", "line 2: projects.a/b: a project's name has no slash"],
  ["projects:\n  shop:\n  Shop:", "line 3: projects.Shop: this name is given twice"],
  ["port: 1\n\nport: 2", "line 3: port: this key is given twice"],
  ["dispatch:\n\trounds: 2", /line 2: .*tab/],
  ["```yaml\nport: 1\n```", /line 1: .*code fence/],
  ['port: "80"', "line 1: port: expected a number, without quotes"],
  ["projects:\n  a:\n    check: “npm test”", /line 3: .*curly quotes/],
  ["roots: [a\nport: 1", /line \d: .*not valid YAML/],
  ["- a", "line 1: expected settings"],
  ["#".repeat(300_000), "too large"],
])("names what is wrong: %#", (text, message) => {
  expect(() => parse(text)).toThrow(message);
  expect(() => parse(text)).toThrow(
    expect.objectContaining({ code: "config", message: expect.stringMatching(/^config.yaml/) }),
  );
});

test("a file that cannot be read is an error, never the defaults", () => {
  symlinkSync("gone.yaml", home.config);
  expect(() => loadConfig(home)).toThrow("links to a missing file");
  writeFileSync(home.config, Buffer.from("port: 1", "utf16le"));
  expect(() => loadConfig(home)).toThrow(expect.objectContaining({ code: "config" }));
});
