import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterEach, beforeEach, expect, test } from "vitest";
import { makeScratch, ROOT } from "@/test/scratch";

let scratch: ReturnType<typeof makeScratch>;
beforeEach(() => {
  scratch = makeScratch();
  for (const part of ["bin", "scripts", "package.json"]) {
    cpSync(join(ROOT, part), join(scratch.dir, part), { recursive: true });
  }
});
afterEach(() => scratch.remove());

const node = (args, options = {}) =>
  execa(process.execPath, args, { cwd: scratch.dir, env: scratch.env, extendEnv: false, reject: false, ...options });

test("an unbuilt checkout says how to build it", async () => {
  const { exitCode, stderr } = await node(["bin/chief.js", "list"]);
  expect(exitCode).toBe(1);
  expect(stderr).toContain('Run "npm run build"');
});

test.each(["bin/chief.js", "scripts/ready.js"])("%s tells an old Node that it is too old", async (entry) => {
  scratch.write(scratch.dir, { "old.cjs": 'Object.defineProperty(process.versions, "node", { value: "24.11.0" });' });
  const { exitCode, stderr } = await node(["--require", "./old.cjs", entry]);
  expect(exitCode).toBe(1);
  expect(stderr).toContain("Chief needs Node 26 or later, and this is 24.11.0");
});

test("missing system packages are named in one command", async () => {
  const script = '(await import("./scripts/ready/system.js")).requireSystemPackages()';
  const { stderr } = await node(["--input-type=module", "-e", script], { cwd: ROOT, env: { PATH: scratch.user } });
  expect(stderr).toMatch(/(sudo apt-get install -y|brew install) .*git-lfs git-crypt .*ripgrep/);
});

test("builds take turns, and a killed one leaves no lock behind", async () => {
  const under = (work) => [
    "--input-type=module",
    "-e",
    `import fs from "node:fs"; import { withLock } from "./scripts/build/lock.js"; await withLock("web", async () => { ${work} });`,
  ];
  expect((await node(under('process.kill(process.pid, "SIGKILL")'))).signal).toBe("SIGKILL");
  const turn = 'fs.mkdirSync("busy"); await new Promise((done) => setTimeout(done, 100)); fs.rmdirSync("busy");';
  const results = await Promise.all([1, 2, 3, 4].map(() => node(under(turn))));
  expect(results.map((result) => result.exitCode)).toEqual([0, 0, 0, 0]);
  expect(existsSync(join(scratch.dir, "busy"))).toBe(false);
});

test("a start needs none of the tools, and the tests need all that is locked", async () => {
  const packages = {
    "": { devDependencies: { app: "1" } },
    tools: { devDependencies: { cli: "1" } },
    "node_modules/app": {
      version: "1",
      dependencies: { part: "2" },
      optionalDependencies: { mac: "1" },
      peerDependencies: { cli: "1" },
      peerDependenciesMeta: { cli: { optional: true } },
    },
    "node_modules/app/node_modules/part": { version: "2" },
    "node_modules/cli": { version: "1", dependencies: { part: "1" } },
    "node_modules/mac": { version: "1" },
    "node_modules/part": { version: "1" },
  };
  scratch.write(scratch.dir, { "package-lock.json": JSON.stringify({ packages }) });
  const script = `import { lockedPackages } from "./scripts/ready/lockfile.js";
    console.log([[""], ["", "tools"]].map((folders) => lockedPackages(folders).every(Boolean)).join());`;
  const readyWith = async (name, version) => {
    scratch.write(scratch.dir, { [`node_modules/${name}/package.json`]: JSON.stringify({ version }) });
    return (await node(["--input-type=module", "-e", script])).stdout;
  };
  expect(await readyWith("app", "1")).toBe("false,false");
  expect(await readyWith("app/node_modules/part", "1")).toBe("false,false");
  expect(await readyWith("app/node_modules/part", "2")).toBe("true,false");
  expect(await readyWith("part", "1")).toBe("true,false");
  expect(await readyWith("cli", "1")).toBe("true,true");
});

test("the agent CLIs are no part of a first start", () => {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const names = Object.keys({ ...dependencies, ...devDependencies });
  expect(names.filter((name) => /claude-code|codex|opencode|gemini-cli/.test(name))).toEqual([]);
});
