import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answer, onlyQuestion, stagesOf, subjects, tree } from "./support/check";
import { processWorld, world } from "./support/night";
import { pauseAt } from "./support/pause";
import { until } from "./support/world";

const SLUGS = ["a", "b", "c"];

/** Three orders that have all been built and checked on the same main, and wait in their reviews. */
async function together({ w = world(), check = "true", builder = undefined, files = undefined } = {}) {
  const log = join(w.dir, "checked");
  const noted = `${check} && git rev-parse HEAD^{tree} >> ${log}`;
  const repo = w.project("shop", { perProject: 3, check: noted }, files);
  w.script({ reviewer: ({ slug, pauseAt: at }) => at(slug), ...(builder && { builder }) });
  await w.approved("shop", { a: {}, b: {}, c: {} });
  const running = w.start(["dispatch", "--drain"]);
  for (const slug of SLUGS) await w.reached(slug);
  const atLand = (slug) =>
    until(async () => (await w.show(`shop/${slug}`)).next.includes("land"), `${slug} is in line`);
  const unchecked = () =>
    w
      .git(repo, "log", "--format=%T", "main")
      .split("\n")
      .slice(0, -1)
      .filter((each) => !readFileSync(log, "utf8").includes(each));
  return { w, repo, running, atLand, unchecked };
}

const both = (one, other) => `[ -f ${one}.txt ] && [ -f ${other}.txt ]`;

test("the next order is checked on top of one that has not landed yet, and each lands as a tree that has passed", async () => {
  const w = world();
  const pauses = `if ${both("a", "c")}; then ${pauseAt(w, "third")}; elif ${both("a", "b")}; then ${pauseAt(w, "second")}; fi`;
  const { repo, running, unchecked } = await together({ w, check: pauses });
  w.letGo("a");
  await until(() => subjects(w, repo).includes("A"));
  w.letGo("b");
  await w.reached("second");
  w.letGo("c");
  await w.reached("third");
  expect([subjects(w, repo), tree(w, repo, "chief/c")]).toEqual([
    ["A", "Start"],
    ["README.md", "c.txt"],
  ]);
  w.letGo("third");
  w.letGo("second");
  await running;
  expect([subjects(w, repo), unchecked(), await w.needs()]).toEqual([["C", "B", "A", "Start"], [], []]);
  expect([w.calls().length, readFileSync(join(w.dir, "checked"), "utf8").trim().split("\n").length]).toEqual([6, 5]);
});

test("one that fails on top of those ahead goes back to its builder, and the next lands without it", async () => {
  const w = world();
  const check = `if ${both("a", "b")} && ! grep -q 2 b.txt; then ${pauseAt(w, "second")}; false; fi`;
  const { repo, running, atLand, unchecked } = await together({ w, check });
  w.letGo("a");
  await until(() => subjects(w, repo).includes("A"));
  w.letGo("b");
  await w.reached("second");
  w.letGo("c");
  await atLand("c");
  await until(() => !w.git(repo, "worktree", "list").includes("[chief/c]"));
  w.git(repo, "branch", "-f", "chief/c", w.git(repo, "commit-tree", "chief/c^{tree}", "-p", "chief/c", "-m", "Mine"));
  w.letGo("second");
  await running;
  expect([subjects(w, repo).toSorted(), unchecked(), await w.needs()]).toEqual([
    ["A", "B", "C", "Mine", "Start"],
    [],
    [],
  ]);
  expect(
    w
      .calls("builder")
      .map(({ order }) => order)
      .sort(),
  ).toEqual(["shop/a", "shop/b", "shop/b", "shop/c"]);
});

test("one that is held in the line does not land with those behind it, and a kill there loses nothing", async () => {
  const w = processWorld();
  const pauses = `if ${both("b", "c")}; then ${pauseAt(w, "third")}; elif ${both("a", "b")}; then ${pauseAt(w, "second")}; elif ${both("a", "c")}; then ${pauseAt(w, "again")}; fi`;
  const { repo, running, unchecked } = await together({ w, check: pauses });
  w.letGo("a");
  await until(() => subjects(w, repo).includes("A"));
  w.letGo("b");
  await w.reached("second");
  w.letGo("c");
  await w.reached("third");
  await w.chief("hold", "shop/b");
  await w.reached("again");
  running.child.kill("SIGKILL");
  await running;
  await w.drain();
  expect([tree(w, repo), tree(w, repo, "chief/b"), unchecked()]).toEqual([
    ["README.md", "a.txt", "c.txt"],
    ["README.md", "b.txt"],
    [],
  ]);
});

const appends = ({ fs, slug }) => fs.appendFileSync("list.txt", `${slug}\n`);

test("orders that conflict are built again without a question, and their first tries are kept", async () => {
  const { w, repo, running, unchecked } = await together({ builder: appends, files: { "list.txt": "top\n" } });
  // It was still Chief that started them together.
  w.configure({ projects: { shop: { perProject: 1 } } });
  for (const slug of SLUGS) w.letGo(slug);
  await running;
  expect([w.git(repo, "show", "main:list.txt").split("\n").sort(), unchecked(), await w.needs()]).toEqual([
    ["a", "b", "c", "top"],
    [],
    [],
  ]);
  expect(w.calls("builder")).toHaveLength(5);
  const kept = w.git(repo, "branch", "--format=%(refname:short)", "--list", "chief/*-first-try").split("\n");
  expect(kept.map((branch) => w.git(repo, "show", `${branch}:list.txt`))).toEqual(
    kept.map((branch) => `top\n${branch[6]}`),
  );
  expect([kept.length, stagesOf(await w.show(`shop/${kept[0][6]}`))]).toEqual([
    2,
    expect.arrayContaining(["land again"]),
  ]);
});

test("gate two is not asked about a change that another order has overtaken, whatever else the owner has edited", async () => {
  const w = world({ dispatch: { perProject: 2 } });
  const repo = w.project("shop", {}, { "list.txt": "top\n\n\n\n\n" });
  w.script({ builder: appends, "reviewer b": ({ pauseAt: at }) => at("b") });
  await w.approved("shop", { a: {}, b: { confirm: "yes" } });
  const running = w.start(["dispatch", "--drain"]);
  await w.reached("b");
  await until(() => subjects(w, repo).includes("A"));
  w.commit(repo, { "list.txt": "mine\n\n\n\n\na\n" });
  w.letGo("b");
  await running;
  await answer(w, "final-approval", "approve");
  expect([w.git(repo, "show", "main:list.txt"), await w.needs()]).toEqual(["mine\n\n\n\n\na\nb", []]);
});

test("a conflict with the owner's commit is still theirs", async () => {
  const w = world({ dispatch: { perProject: 2 } });
  const repo = w.project("shop", {}, { "list.txt": "top\n" });
  w.script({ builder: appends, reviewer: ({ pauseAt: at }) => at("review") });
  await w.approved("shop", { a: {} });
  const running = w.start(["dispatch", "--drain"]);
  await w.reached("review");
  w.commit(repo, { "list.txt": "top\nmine\n" });
  w.letGo("review");
  await running;
  await onlyQuestion(w, "conflict");
  expect(w.calls("builder")).toHaveLength(1);
});

test("an order that names the same file, or comes after another, does not start beside it", async () => {
  const w = world({ dispatch: { perProject: 3, concurrency: 4, perCycle: 4, window: "always" } });
  w.project("shop");
  w.script({ reviewer: ({ slug, pauseAt: at }) => (slug === "a" || slug === "d" ? at(slug) : undefined) });
  await w.approved("shop", { a: { body: "Edit src/cart.ts." }, b: { body: "Tidy cart.ts" }, c: { after: "a" }, d: {} });
  const running = w.start(["dispatch", "--drain"]);
  await Promise.all([w.reached("a"), w.reached("d")]);
  expect([w.calls("builder").length, (await w.show("shop/b")).next]).toEqual([
    2,
    expect.stringContaining("behind shop/a, which names cart.ts too"),
  ]);
  w.letGo("a");
  w.letGo("d");
  await running;
  expect(new Set(Object.values(await w.states()))).toEqual(new Set(["done"]));
});

test("a drain gives a freed slot to the next order, and a release takes along those that land meanwhile", async () => {
  const w = world({ dispatch: { perProject: 2, concurrency: 2, perCycle: 2 } });
  const [live, deploys] = [join(w.dir, "live"), join(w.dir, "deploys")];
  const repo = w.project("shop", {
    deploy: `echo $CHIEF_COMMIT | tee ${live} >> ${deploys}`,
    accept: [{ file: live, contains: "{commit}" }],
  });
  writeFileSync(live, w.git(repo, "rev-parse", "main"));
  w.script({ reviewer: ({ slug, pauseAt: at }) => (slug === "a" ? undefined : at(slug)) });
  await w.approved("shop", { a: {}, b: {}, c: {} });
  const running = w.start(["dispatch", "--drain"]);
  await Promise.all([w.reached("b"), w.reached("c")]);
  expect([subjects(w, repo), existsSync(deploys)]).toEqual([["A", "Start"], false]);
  w.letGo("b");
  await until(async () => (await w.states())["shop/a"] === "done");
  expect(readFileSync(deploys, "utf8").trim()).toBe(w.git(repo, "rev-parse", "main"));
  w.letGo("c");
  await running;
  expect(new Set(Object.values(await w.states()))).toEqual(new Set(["done"]));
});
