import { expect, onTestFinished, test } from "vitest";
import { configSchema } from "@/lib/config/schema";
import { makeScratch } from "@/test/scratch";
import { certainSecretsOf } from "./certain-secrets";

const RANDOM = "q7Vx2mLp9RtZ4wKc8HnB3dF6";

function secretsIn(text) {
  const { dir, write, remove } = makeScratch();
  onTestFinished(remove);
  write(dir, { copied: text });
  const config = configSchema.parse({ projects: { shop: { copy: ["copied"] } } });
  return certainSecretsOf(config, {}, { name: "shop", path: dir });
}

test.each([
  [`{"apiKey":"${RANDOM}"}`, RANDOM, "apiKey"],
  ['{"user":"me","password":"Tr0ub4dor&3"}', "Tr0ub4dor&3", "password"],
  ["define('DB_PASSWORD', 'Tr0ub4dor&3');", "Tr0ub4dor&3", "DB_PASSWORD"],
  ["module.exports = { apiToken: 'Tr0ub4dor&3' };", "Tr0ub4dor&3", "apiToken"],
  ["SMTP_PASSWORD=839201847562\r\n", "839201847562", "SMTP_PASSWORD"],
  [`DEPLOY_HOOK_URL=https://host.example/deploy/${RANDOM}`, RANDOM, "DEPLOY_HOOK_URL"],
  [`MAP_URL=https://host.example/tiles?key=${RANDOM}`, RANDOM, "MAP_URL"],
  ["DATABASE_URL=postgres://app:p%40ssW0rd99@db/shop", "p@ssW0rd99", "DATABASE_URL"],
  [`STRIPE_KEY=sk_test_${RANDOM}`, `sk_test_${RANDOM}`, "STRIPE_KEY"],
])("%j holds the secret %s", (text, value, name) => {
  expect(secretsIn(text).get(value)).toBe(name);
});

test.each([
  "API_KEY=your-api-key-here",
  "JWT_SECRET=change_me_123",
  "AUTH_DOMAIN=shop-12.firebaseapp.com",
  "SESSION_SECRET=test-secret-123",
  "TOKEN_TTL=86400000",
  "DATABASE_URL=postgres://postgres:postgres@localhost/shop",
  `NEXT_PUBLIC_MAP_KEY=${RANDOM}`,
  "AUTH_URL=https://login.shop.example/authorize",
])("%s holds none", (text) => {
  expect([...secretsIn(text).keys()]).toEqual([]);
});
