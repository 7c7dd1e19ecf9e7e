import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findProgram } from "@/lib/process/programs";
import { makeScratch } from "@/test/scratch";
import { suggestExtras } from "./suggest-extras";

const POSTGRES = ["initdb", "pg_ctl", "createdb"];

function suggest(files, { untracked = {}, programs = [] } = {}) {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const [dir, bin] = [scratch.repo("shop", files), join(scratch.dir, "bin")];
  scratch.write(dir, untracked);
  scratch.write(bin, Object.fromEntries(programs.map((name) => [name, "#!/bin/sh\n"])));
  scratch.write(bin, { git: `#!/bin/sh\nexec '${findProgram("git", process.env.PATH)}' "$@"\n` });
  return suggestExtras({ dir, env: { ...scratch.env, PATH: bin } });
}

test("only ignored env files are to be copied, and none for production", () => {
  const names = [".env.test", ".env.production", "apps/a/.env.local", "apps/b/.env.local", "web/.env"];
  const untracked = Object.fromEntries(names.map((name) => [name, "A=1"]));
  const files = { ".gitignore": ".env.*\n", ".env.development": "A=1", ".env.example": "B=2" };
  expect(suggest(files, { untracked })).toEqual({ copy: [".env.test", "apps/*/.env.local"], env: {}, services: [] });
});

test("of an example's variables, only those that work as they are", () => {
  const example = `CURRENCY="EUR" # ours\nKEY=your-key\nEMPTY=\nAPI=https://api.example.com\nDB_HOST=db\nPATH=/x
NODE_OPTIONS=--require ./x\nNODE_ENV=production\nDATABASE_URL=postgres://localhost/shop`;
  expect(suggest({ ".env.example": example })).toEqual({ copy: [], env: { CURRENCY: "EUR" }, services: [] });
});

test("a throwaway Postgres takes only plain words from the repo", () => {
  const example = "A=postgres://app:pw@localhost:5432/shop?schema=public\nB=postgres://localhost/a;reboot";
  const { env, services } = suggest({ ".env.example": example }, { programs: POSTGRES });
  expect(env).toEqual({ A: `postgres://app@localhost:${services[0].port}/shop?schema=public` });
  expect(services[0].run).toMatch(/&& createdb [^&]* -U app shop$/);
});

const START = 'initdb "$TMPDIR/pg"\npg_ctl -D "$TMPDIR/pg" -o "-p 5544 -k $TMPDIR" start';

test.each([
  ["a script that makes its own", START, POSTGRES, [{ run: "./scripts/test-db.sh", port: 5544 }]],
  ["no server that is not installed", START, [], []],
  ["no container", `docker run postgres sh -c '${START}'`, POSTGRES, []],
  ["not the owner's data", "pg_ctl -D /opt/homebrew/var/postgres -o -k start", POSTGRES, []],
  ["no socket in a hidden folder", "initdb pg && pg_ctl -D pg start", POSTGRES, []],
])("as a service: %s", (_, script, programs, services) => {
  expect(suggest({ "scripts/test-db.sh": `#!/bin/sh\n${script}\n` }, { programs }).services).toEqual(services);
});
