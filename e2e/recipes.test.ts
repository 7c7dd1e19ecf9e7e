import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../test/scratch";
import { answer, subjects, tree } from "./support/check";
import { world } from "./support/night";
import { npmPackage, recipe } from "./support/recipes";
import { withRemote } from "./support/remote";

// The other recipes run in services/pulls.test.ts, project-services.test.ts, pairing.test.ts and services/ntfy.test.ts.

const MONOREPO = {
  ".gitignore": "node_modules\ndist\n.env.local\n",
  ".npmrc": "offline=true\nupdate-notifier=false\n",
  "package.json": JSON.stringify({ private: true }),
  "pnpm-workspace.yaml": "packages: [apps/*, packages/*]\n",
  "pnpm-lock.yaml": `lockfileVersion: '9.0'
settings: { autoInstallPeers: true, excludeLinksFromLockfile: false }
importers:
  .: {}
  apps/web:
    dependencies:
      prices: { specifier: "workspace:*", version: "link:../../packages/prices" }
  packages/prices: {}
`,
  "packages/prices/package.json": JSON.stringify({ name: "prices", scripts: { build: "cp -R src dist" } }),
  "packages/prices/src/tax": "19\n",
  "apps/web/package.json": JSON.stringify({
    name: "web",
    dependencies: { prices: "workspace:*" },
    scripts: { test: "grep KEY .env.local && diff -r ../../packages/prices/src node_modules/prices/dist" },
  }),
};

test("the recipe for a pnpm monorepo: two orders at once, each checked against its own build of a package", async () => {
  const w = world();
  w.env.PATH = `${join(ROOT, "node_modules/.bin")}:${w.env.PATH}`;
  const repo = w.repo("mono", MONOREPO);
  w.write(repo, { "apps/web/.env.local": "KEY=test\n" });
  w.configure(recipe("A pnpm monorepo"));
  w.script({ builder: ({ write, slug, pauseAt }) => write(`packages/prices/src/${slug}`, "7\n") ?? pauseAt(slug) });
  await w.approved("mono", { fee: {}, tip: {} });
  const drained = w.drain();
  await Promise.all(["fee", "tip"].map(w.reached));
  for (const slug of ["fee", "tip"]) w.letGo(slug);
  await drained;
  expect([await w.needs(), await w.states()]).toEqual([[], { "mono/fee": "done", "mono/tip": "done" }]);
  expect(tree(w, repo)).toEqual(
    [...Object.keys(MONOREPO), "packages/prices/src/fee", "packages/prices/src/tip"].sort(),
  );
});

test("the recipe for a library: its types wait for the owner, and nothing is pushed", async () => {
  const w = world();
  const repo = w.repo("parser", npmPackage({ test: "grep parse index.js" }));
  const { remote } = withRemote(w, repo);
  w.configure(recipe("A library"));
  w.script({ builder: ({ write }) => write("index.js", "exports.parse = Number") ?? write("index.d.ts", "export {}") });
  await w.approved("parser", { parse: {} });
  await w.drain();
  expect(JSON.stringify(await answer(w, "final-approval", "approve"))).toContain("index.d.ts");
  expect(await w.states()).toEqual({ "parser/parse": "done" });
  expect([subjects(w, repo).length, subjects(w, remote)]).toEqual([2, ["Start"]]);
});
