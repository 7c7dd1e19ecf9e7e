import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { orders } from "@/db";
import { triage } from "@/lib/changes/triage";
import { undoBatch } from "@/lib/changes/undo";
import { getOrder } from "@/lib/orders/find";
import { latestDeploys, recordDeploy } from "@/lib/release/deploys";
import { writeFact } from "@/lib/store/facts";
import { subjects } from "./support/check";
import { clocked, world } from "./support/night";
import { withRemote } from "./support/remote";

const OTHER = { "other.txt": "another project" };

const SWAPS = {
  "at the same path": (w, repo) => {
    rmSync(repo, { recursive: true });
    return w.repo("shop", OTHER);
  },
  "under the same name": (w) => {
    const path = w.repo("../elsewhere", OTHER);
    w.configure({ projects: { shop: { path } } });
    return path;
  },
};
/** Git dates a commit by the second, so one that follows an approval closely would seem older than it. */
const dateCommitsAfterNow = (w) => Object.assign(w.env, { GIT_AUTHOR_DATE: new Date(Date.now() + 1000).toISOString() });
const asReleased = (w) => writeFact(clocked(w, Date.now()).chief, "repos", null);
const BEFORE = {
  "before any scan": async () => {},
  "between scans": (w) => w.chief("projects"),
  "after a scan by 0.1.0": (w) => w.chief("projects").then(() => asReleased(w)),
  "after an approval by 0.1.0": asReleased,
};

test.each(Object.keys(SWAPS).flatMap((swap) => Object.keys(BEFORE).map((when) => [swap, when])))(
  "an unrelated repo %s, %s, voids the approval",
  async (swap, when) => {
    const w = world();
    const repo = w.project("shop");
    await w.approved("shop", { a: {} });
    await BEFORE[when](w);
    dateCommitsAfterNow(w);
    const other = SWAPS[swap](w, repo);
    await w.drain();
    expect([w.calls(), (await w.show("shop/a")).next]).toEqual([[], expect.stringContaining("a different repo")]);
    await w.chief("approve", "shop/a");
    await w.drain();
    expect(subjects(w, other)).toEqual(["A", "Start"]);
  },
);

test.each(Object.keys(SWAPS))("an unrelated repo %s stops a running order, which starts anew there", async (swap) => {
  const w = world();
  const repo = w.project("shop");
  w.script({ reviewer: async ({ pauseAt }) => void (await pauseAt("review")) });
  await w.approved("shop", { a: {} });
  const running = w.drain();
  await w.reached("review");
  const other = SWAPS[swap](w, repo);
  w.letGo("review");
  await running;
  expect([subjects(w, repo), subjects(w, other), await w.needs()]).toEqual([["Start"], ["Start"], []]);
  expect(await w.states()).toEqual({ "shop/a": "open" });
  await w.chief("approve", "shop/a");
  await w.drain();
  expect([subjects(w, other), w.calls("builder").length]).toEqual([["A", "Start"], 2]);
});

test("neither the old repo's return nor an undo brings an approval back, and what was live is forgotten", async () => {
  const w = world();
  const repo = w.project("shop");
  await w.approved("shop", { done: {} });
  await w.drain();
  await w.approved("shop", { a: {}, held: {} });
  const { chief } = clocked(w, Date.now());
  recordDeploy(chief, { project: "shop", kind: "declared", commit: null, phase: "accepted" });
  const hold = triage(chief, [{ id: "shop/held" }], { verdict: "hold" });
  renameSync(repo, join(w.dir, "aside"));
  w.repo("shop", OTHER);
  await w.drain();
  expect([latestDeploys(chief, "shop"), await w.needs()]).toEqual([[], []]);
  rmSync(repo, { recursive: true });
  renameSync(join(w.dir, "aside"), repo);
  expect(() => undoBatch(chief, hold)).toThrow("nothing was undone");
  await w.drain();
  expect(await w.states()).toEqual({ "shop/done": "done", "shop/a": "open", "shop/held": "held" });
});

test("an approval that is given after the swap is for the new repo, although no scan has seen it", async () => {
  const w = world();
  const repo = w.project("shop");
  await w.approved("shop", { a: {} });
  SWAPS["at the same path"](w, repo);
  await w.approved("shop", { b: {} });
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "open", "shop/b": "done" });
});

function squash(w, repo) {
  w.git(repo, "reset", "-q", "--hard", w.git(repo, "commit-tree", "-m", "Squashed", "HEAD^{tree}"));
}
function cloneAgain(w, repo, remote, ...flags) {
  rmSync(repo, { recursive: true });
  w.git(w.dir, "clone", "-q", ...flags, `file://${remote}`, repo);
}

test.each(
  Object.entries({
    moved: (w, repo) => {
      renameSync(repo, join(w.dir, "moved"));
      w.configure({ projects: { shop: { path: join(w.dir, "moved") } } });
    },
    "cloned again": (w, repo, { remote }) => cloneAgain(w, repo, remote),
    "cloned again, shallow": (w, repo, { remote, pushFromElsewhere }) => {
      pushFromElsewhere({ "later.txt": "x" }, "Later");
      cloneAgain(w, repo, remote, "--depth=1");
    },
    "squashed, with the old commits purged": (w, repo) => {
      w.git(repo, "remote", "remove", "origin");
      squash(w, repo);
      w.git(repo, "reflog", "expire", "--expire=now", "--all");
      w.git(repo, "gc", "-q", "--prune=now");
    },
    "squashed and cloned again": (w, repo, { remote }) => {
      squash(w, repo);
      w.git(repo, "push", "-qf");
      cloneAgain(w, repo, remote);
    },
  }),
)("the same repo, %s, keeps the approval", async (_, change) => {
  const w = world();
  const repo = w.project("shop");
  const origin = withRemote(w, repo);
  w.git(repo, "remote", "set-url", "origin", `file://${origin.remote}`);
  w.commit(repo, { "unpushed.txt": "x" });
  await w.approved("shop", { a: {} });
  change(w, repo, origin);
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "done" });
});

test("of two approvals of 0.1.0, which had scanned the new repo, only the one from before the swap is void", async () => {
  const w = world();
  const repo = w.project("shop");
  await w.approved("shop", { before: {}, after: {} });
  dateCommitsAfterNow(w);
  SWAPS["at the same path"](w, repo);
  const { chief } = clocked(w, Date.now());
  const { approval } = getOrder(chief, "shop/before");
  await w.chief("projects");
  await w.chief("approve", "shop/after");
  chief.db.update(orders).set({ approval, voided: null }).where(eq(orders.id, "shop/before")).run();
  asReleased(w);
  await w.drain();
  expect(await w.states()).toEqual({ "shop/before": "open", "shop/after": "done" });
});

test.each([true, false])("an approval of 0.1.0 holds in a new clone (scanned: %s)", async (scanned) => {
  const w = world();
  w.env.GIT_AUTHOR_DATE = "2020-01-01T00:00:00Z";
  const repo = w.project("shop");
  const { remote } = withRemote(w, repo);
  await w.approved("shop", { a: {} });
  if (scanned) await w.chief("projects");
  asReleased(w);
  cloneAgain(w, repo, remote);
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "done" });
});
