import { expect, test } from "vitest";
import { configSchema } from "@/lib/config/schema";
import { secretsOf } from "./secrets";

test.each([
  ["API_TOKEN=abc123xyz ./deploy.sh --region eu", ["abc123xyz"]],
  ["./deploy.sh --token 'two words' --password=hunter22", ["two words", "hunter22"]],
  [
    'curl -H "Authorization: Bearer abc123xyz" "https://example.com/hook?id=4&key=k3y5ecret"',
    ["abc123xyz", "k3y5ecret"],
  ],
  ["ssh host 'SECRET=abc123xyz ./up.sh'", ["abc123xyz ./up.sh", "abc123xyz"]],
  ["TOKEN=$OTHER ./deploy.sh --token $(pass show deploy)", []],
])("the command %s holds the secrets %j", (deploy, secrets) => {
  const config = configSchema.parse({ projects: { shop: { deploy } } });
  expect(secretsOf(config, {}, { name: "shop", path: "/nowhere" })).toEqual(secrets);
});

test("a secret in the command of a preview or of a commit check is known too", () => {
  const shop = { preview: { run: "API_KEY=abc123xyz npm start" }, commitCheck: "./lint --token hunter22" };
  const config = configSchema.parse({ projects: { shop } });
  expect(secretsOf(config, {}, { name: "shop", path: "/nowhere" })).toEqual(["hunter22", "abc123xyz"]);
});
