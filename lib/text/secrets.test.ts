import { hash } from "node:crypto";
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
  "deploy: ./ship x7Khunter2Qp9LmZ",
  "env: { STRIPE: 9f8a7c6e5d4bhunter2a1 }",
  "heartbeat: https://example.com/ping/3f2a9c1e-77b0-4e1d-9a52-0hunter2c4d1",
  "url: https://ntfy.sh/hunter2",
  "deploy: curl -u me:hunter2 https://example.com",
  "deploy: sshpass -p hunter2 scp site host:",
  "setup: mysql -u root -phunter2 < seed.sql",
  { passwordEnv: "hunter2" },
  { tokenCommand: "echo hunter2" },
])("a draft does not keep the secret in %j", (typed) => {
  const { hide } = secretsOf("");
  expect(JSON.stringify(hide(typed))).not.toContain("hunter2");
  expect(JSON.stringify(hide(typed))).toContain(SECRET_LEFT_OUT);
  expect(hide(hide(typed))).toEqual(hide(typed));
});

test.each([
  "deploy: TOKEN=$(cat ~/.token) ./ship --token $TOKEN",
  "url: http://localhost:3000/health",
  "Basic rules: Bearer tokens are never logged.",
  "  top-secret: { check: make }",
  "Every test must pass: no skips.",
  "model: claude-sonnet-4-5-20250929",
  "check: npm run e2e-i18n-k8s && cargo test --target x86_64-unknown-linux-gnu",
  "path: ~/code/MyShopBackend2024",
  "setup: mkdir -p build && ssh -p 2222 host",
  { text: "port: 1", hash: "9f8a7c6e5d4b3a2f1e0d9c8b7a6f5e4d" },
  { passwordEnv: "", user: "sunflower" },
])("%j is no secret", (typed) => {
  expect(secretsOf("").hide(typed)).toEqual(typed);
});

test.each(["passwordEnv", "passwordCommand", "tokenEnv", "tokenCommand"])("nothing typed for %s is kept", (key) => {
  const { hide } = secretsOf("");
  for (const typed of ["SUNFLOWER", "sunflower", "correct horse battery"]) {
    expect(hide([{ [key]: typed, host: "h" }])).toEqual([{ [key]: SECRET_LEFT_OUT, host: "h" }]);
    expect(hide(`  ${key}: ${typed}`)).toBe(`  ${key}: ${SECRET_LEFT_OUT}`);
    expect(hide(`- { ${key}: ${typed}, host: h }`)).toBe(`- { ${key}: ${SECRET_LEFT_OUT}, host: h }`);
  }
  expect(hide({ [key]: "# sun flower" })).toEqual({ [key]: SECRET_LEFT_OUT });
});

test("a saved variable or command need not be typed again", () => {
  const channels = [{ tokenEnv: "NTFY_TOKEN" }, { passwordCommand: "pass show mail" }];
  const form = secretsOf({ channels });
  const edited = { gap: "1h", channels: channels.toReversed() };
  expect(form.restore(form.hide(edited))).toEqual(edited);
  const file = secretsOf("  passwordEnv: MAIL\n  tokenCommand: gh auth token");
  const text = "port: 1\n  tokenCommand: gh auth token\n  passwordEnv: MAIL";
  expect(file.restore(file.hide(text))).toBe(text);
});

test("a secret that is saved already comes back from the settings, and a newly typed one does not", () => {
  const { hide, restore } = secretsOf("A_KEY: one\nA_KEY: two\nB_KEY: three");
  const stored = hide("port: 1\nA_KEY: two\nB_KEY: four");
  expect(stored).not.toMatch(/two|four/);
  expect(restore(stored)).toBe(`port: 1\nA_KEY: two\nB_KEY: ${SECRET_LEFT_OUT}`);
});

test("nearly every generated key is left out, whatever stands before it", () => {
  const { hide } = secretsOf("");
  const keys = Array.from({ length: 500 }, (_, n) => hash("sha256", String(n), "buffer")).flatMap((bytes) => [
    bytes.toString("hex").slice(0, 32),
    bytes.toString("base64url"),
    bytes.toString("base64").replace(/\W/g, "").slice(0, 24),
  ]);
  expect(keys.filter((key) => hide(`./ship ${key}`) !== `./ship ${SECRET_LEFT_OUT}`).length).toBeLessThan(15);
});

test("probes stay JSON", () => {
  const probes = JSON.stringify([{ command: 'TOKEN="hunter2" ./live' }, { url: "https://example.com/?token=" }]);
  expect(JSON.parse(secretsOf("").hide(probes))).toEqual([
    { command: `TOKEN=${SECRET_LEFT_OUT} ./live` },
    { url: "https://example.com/?token=" },
  ]);
});
