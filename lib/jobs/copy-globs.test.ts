import { expect, onTestFinished, test } from "vitest";
import { configSchema } from "@/lib/config/schema";
import { makeScratch } from "@/test/scratch";
import { certainSecretsOf } from "./certain-secrets";
import { expandCopy } from "./copy-globs";

function shop() {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const dir = scratch.repo("shop", { "apps/a/.env.example": "TOKEN=ex-4a7b9c2d1e" });
  const others = ["apps/b/.env", "apps/a/node_modules/x/.env", "old/.git", "old/.env", "app/[id]/x", "app/i/x"];
  scratch.write(dir, { ...Object.fromEntries(others.map((name) => [name, ""])), "apps/a/.env": "TOKEN=a-93b1f7c2aa" });
  return { dir, env: scratch.env };
}

test.each([
  ["apps/*/.env*", ["apps/a/.env", "apps/b/.env"]],
  ["./**/.env", ["apps/a/.env", "apps/b/.env"]],
  ["apps/{a,c}/.env", ["apps/a/.env"]],
  ["apps/*/node_modules/", ["apps/a/node_modules"]],
  ["app/[id]/x", ["app/[id]/x"]],
  ["*.pem", []],
  ["{..,x}/*", []],
  ["!apps/*", []],
  ["missing", ["missing"]],
])("%s copies %j", (entry, paths) => {
  expect(expandCopy(shop(), [entry])).toEqual(paths);
});

test("the secret scan knows what `env` and a glob's files hold", () => {
  const { dir, env } = shop();
  const settings = { copy: "apps/*/.env*", env: { DB: "postgres://u:p-77c1d9e3@h/db", MODE: "production" } };
  const secrets = certainSecretsOf(configSchema.parse({ projects: { shop: settings } }), env, {
    name: "shop",
    path: dir,
  });
  expect(Object.fromEntries(secrets)).toEqual({ "p-77c1d9e3": "DB", "a-93b1f7c2aa": "TOKEN" });
});
