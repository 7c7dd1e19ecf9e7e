import { expect, test } from "vitest";
import { SECRET_LEFT_OUT, secretsOf } from "./secrets";

test.each([
  "  password: hunter2 and more",
  "  - token: 'hunter2'",
  "mail: { host: h, password: hunter2, user: me }",
  'env: { ANTHROPIC_API_KEY: "hunter2" }',
  "deploy: DEPLOY_TOKEN=hunter2 ./ship",
  "deploy: ./ship --token hunter2",
  "curl -H 'Authorization: Bearer hunter2'",
  "url: https://me:hunter2@example.com/hook",
  "url: https://me:hunter2",
  "url: https://example.com/hook?token=hunter2&x=1",
  "url: https://hooks.slack.com/services/T0/B0/hunter2",
  "./ship ghp_hunter2hunter2hunter2",
  { passwordEnv: "hunter2" },
  { tokenCommand: "echo hunter2" },
])("a draft does not keep the secret in %j", (typed) => {
  const { hide } = secretsOf("");
  expect(JSON.stringify(hide(typed))).not.toContain("hunter2");
  expect(JSON.stringify(hide(typed))).toContain(SECRET_LEFT_OUT);
  expect(hide(hide(typed))).toEqual(hide(typed));
});

test.each([
  "passwordEnv: MAIL_PASSWORD",
  "tokenCommand: gh auth token",
  "deploy: TOKEN=$(cat ~/.token) ./ship --token $TOKEN",
  "url: http://localhost:3000/health",
  "Basic rules: Bearer tokens are never logged.",
  "  top-secret: { check: make }",
  "Every test must pass: no skips.",
  { passwordEnv: "MAIL_PASSWORD", passwordCommand: "pass show mail" },
])("%j is no secret", (typed) => {
  expect(secretsOf("").hide(typed)).toEqual(typed);
});

test("a secret that is saved already comes back from the settings, and a newly typed one does not", () => {
  const { hide, restore } = secretsOf("A_KEY: one\nA_KEY: two\nB_KEY: three");
  const stored = hide("port: 1\nA_KEY: two\nB_KEY: four");
  expect(stored).not.toMatch(/two|four/);
  expect(restore(stored)).toBe(`port: 1\nA_KEY: two\nB_KEY: ${SECRET_LEFT_OUT}`);
});

test("probes stay JSON", () => {
  const probes = JSON.stringify([{ command: 'TOKEN="hunter2" ./live' }, { url: "https://example.com/?token=" }]);
  expect(JSON.parse(secretsOf("").hide(probes))).toEqual([
    { command: `TOKEN=${SECRET_LEFT_OUT} ./live` },
    { url: "https://example.com/?token=" },
  ]);
});
