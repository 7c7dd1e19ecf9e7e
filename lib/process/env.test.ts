import { expect, test } from "vitest";
import { allowedEnv, ownerEnv } from "./env";

test("agents get the allow-list and what their settings add", () => {
  const env = { PATH: "/bin", CLAUDE_CONFIG_DIR: "/c", ANTHROPIC_API_KEY: "k", SSH_AUTH_SOCK: "/s", ASKED: "1" };
  expect(allowedEnv(env)).toEqual({ PATH: "/bin", CLAUDE_CONFIG_DIR: "/c" });
  const extra = { env: { PATH: "/opt" }, passEnv: ["ASKED", "UNSET"] };
  expect(allowedEnv(env, extra)).toEqual({ PATH: "/opt", CLAUDE_CONFIG_DIR: "/c", ASKED: "1" });
});

test("the owner's commands get everything but what is Chief's, Next's or a repo's place", () => {
  const own = {
    PATH: "/bin",
    VERCEL_TOKEN: "t",
    NEXT_PUBLIC_URL: "u",
    GIT_SSH_COMMAND: "ssh",
    npm_config_registry: "r",
  };
  const names = [
    "CHIEF_HOME",
    "PORT",
    "NODE_ENV",
    "__NEXT_PRIVATE_ORIGIN",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "npm_package_name",
  ];
  expect(ownerEnv({ ...own, ...Object.fromEntries(names.map((name) => [name, "x"])) })).toEqual(own);
});
