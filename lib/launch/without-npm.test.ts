import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { makeScratch, ROOT } from "@/test/scratch";
import { withoutNpm } from "./without-npm";

test("what a real `npm start` adds to the environment is taken out again", () => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  scratch.write(scratch.dir, { "package.json": '{"scripts":{"start":"node -p \'JSON.stringify(process.env)\'"}}' });
  copyFileSync(join(ROOT, ".npmrc"), join(scratch.dir, ".npmrc"));
  const env = {
    ...scratch.env,
    PATH: withoutNpm(process.env).PATH,
    NPM_TOKEN: "mine",
    npm_config_update_notifier: "false",
  };

  const seen = JSON.parse(execFileSync("npm", ["start", "--silent"], { cwd: scratch.dir, env, encoding: "utf8" }));
  expect(seen.PATH).toContain(join(scratch.dir, "node_modules/.bin"));
  expect(withoutNpm(seen)).toMatchObject(env);
  expect(Object.values(withoutNpm(seen)).filter((value) => value.includes("package.json"))).toEqual([]);
  expect(withoutNpm(seen)).not.toHaveProperty("npm_config_local_prefix");
  expect(withoutNpm(seen)).not.toHaveProperty("npm_config_loglevel");
});

test("without npm the environment is left alone", () => {
  const env = { PATH: "/a/node_modules/.bin:/bin", NODE: "mine", NODE_ENV: "staging" };
  expect(withoutNpm(env)).toEqual(env);
});
