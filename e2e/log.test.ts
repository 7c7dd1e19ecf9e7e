import { expect, test } from "vitest";
import { answerQuestion } from "@/lib/actions/answer";
import { revertOrder } from "@/lib/actions/revert";
import { startNow } from "@/lib/actions/start-now";
import { editOrders } from "@/lib/changes/edit";
import { triage } from "@/lib/changes/triage";
import { openQuestions } from "@/lib/questions/open";
import { readLog, readTrend } from "@/lib/views/log";
import { readToday } from "@/lib/views/today";
import { clocked, distantWindow, world } from "./support/night";
import { OBJECT, shop } from "./support/shop";

/* The CLI reads these nights on the real clock, so they lie in the past. */
const NIGHT = "2025-03-09";

const PAID = {
  builder: ({ write, slug, round }) => {
    write(`${slug}.txt`, `${round}`);
    return { status: "done", summary: `Built ${slug}.`, costUsd: 1 };
  },
  reviewer: ({ slug, round }) =>
    slug === "crashes" && round <= 2 ? process.exit(1) : { verdict: "pass", findings: [], costUsd: 0.25 },
  "release-reviewer": () => ({ verdict: "pass", findings: [], costUsd: 0.4 }),
  advisor: () => ({ options: ["Do it", "Leave it"], recommendation: "Do it.", costUsd: 0.07 }),
};

async function approve(w, chief, orders) {
  const targets = (await w.orders("shop", orders)).map((id) => ({ id }));
  triage(chief, targets, { verdict: "approve" });
}

const answer = (chief, order, option) =>
  answerQuestion(chief, openQuestions(chief).find(({ orders }) => orders.includes(order)).id, { option });

const outcomesOf = ({ runs }) => Object.fromEntries(runs.map(({ order, outcome }) => [order, outcome]));

function expectToAddUp({ outcomes, costUsd, runs, others }) {
  expect(Object.values(outcomes).reduce((a, b) => a + b)).toBe(runs.length);
  expect([...runs, ...others].reduce((sum, row) => sum + (row.costUsd ?? 0), 0)).toBeCloseTo(costUsd ?? 0, 6);
}

test("a night stays as it was, whatever is mended, aborted, renamed, reverted or rolled back later", async () => {
  const { w, repo, first, serve } = await shop();
  w.script({ ...PAID, "reviewer objects": OBJECT });
  const { chief, setTime, tick } = clocked(w, `${NIGHT}T21:00`);
  await approve(w, chief, { good: {}, bad: {}, crashes: {}, objects: {} });
  w.commit(repo, { "own.txt": "mine" });
  for (const time of ["22:00", "22:30", "23:00", "23:30"]) await tick(`${NIGHT}T${time}`);

  setTime("2025-03-10T08:00");
  const page = () => readLog(chief, { night: NIGHT }).night;
  const record = async () => (await w.json("log", "--night", NIGHT)).night;
  const before = { page: page(), record: await record() };
  expect(outcomesOf(before.record)).toEqual({
    "shop/good": "live and verified",
    "shop/bad": "live and verified",
    "shop/crashes": "asked you at review",
    "shop/objects": "asked you at review",
  });
  expect(before.record.runs.map(({ tone }) => tone)).toEqual(["objection", "crash", "pass", "pass"]);
  expect(before.record.others).toMatchObject([{ title: "Review of release 1", costUsd: 0.4 }]);
  expectToAddUp(before.record);

  await answer(chief, "shop/crashes", "retry");
  await tick("2025-03-10T08:05");
  editOrders(chief, [{ id: "shop/objects" }], { title: "Another title" });
  triage(chief, [{ id: "shop/objects" }], { verdict: "drop" });
  expect(readToday(chief).night).toMatchObject({ period: "since last night", outcomes: { verified: 3, stopped: 1 } });
  setTime("2025-03-11T09:00");
  await revertOrder(chief, "shop/bad");
  await tick();
  serve(first);
  await tick("2025-03-11T23:00");
  expect((await w.json("log")).map(({ outcome }) => outcome)).toEqual(
    expect.arrayContaining([
      "reverted by shop/revert-bad; production no longer has that revert, so this change may be live",
      "merged, no longer live",
    ]),
  );

  expect({ page: page(), record: await record() }).toEqual(before);
  const { dayAfter } = await w.json("log", "--night", NIGHT);
  expect(outcomesOf(dayAfter)).toEqual({ "shop/crashes": "live and verified", "shop/objects": "stopped at review" });
  expect(dayAfter.costUsd).toBe(0.25);
  expectToAddUp(dayAfter);
  expect(readTrend(chief).find(({ date }) => date === NIGHT)).toMatchObject({
    outcomes: { verified: 3, asking: 2, stopped: 1 },
    costUsd: expect.closeTo(before.record.costUsd + 0.25, 6),
  });
});

test("an order counts as done once, although production breaks after its night", async () => {
  const { w, first, serve } = await shop();
  const { chief, tick } = clocked(w, "2025-03-10T06:00");
  await approve(w, chief, { a: {} });
  await tick("2025-03-10T06:55");
  serve(first);
  await tick("2025-03-10T07:05");
  expect(openQuestions(chief)).toHaveLength(1);
  expect(await w.json("log", "--night", NIGHT)).toMatchObject({
    night: { outcomes: { verified: 1 } },
    dayAfter: { runs: [] },
  });
});

test("a run that spans nights has a row in each, with what it cost there", async () => {
  const w = world();
  w.project("shop");
  w.script(PAID);
  const { chief, setTime, tick } = clocked(w, `${NIGHT}T23:00`);
  await w.orders("shop", { a: { art: "dialog" } });
  await tick();
  startNow(chief, { id: "shop/a" });
  await tick();
  setTime("2025-03-11T23:00");
  await answerQuestion(chief, openQuestions(chief)[0].id, { option: "revise", text: "Once more." });
  await tick();
  await answer(chief, "shop/a", "approve");
  await tick();

  const nights = [await w.json("log", "--night", NIGHT), await w.json("log", "--night")];
  expect(nights).toMatchObject([
    { night: { costUsd: 1.25, runs: [{ outcome: "asked you at gate two", costUsd: 1.25 }] } },
    { date: "2025-03-11", night: { costUsd: 1.25, runs: [{ outcome: "merged, nothing to deploy", costUsd: 1.25 }] } },
  ]);
  expect(await w.json("log")).toMatchObject([{ costUsd: 2.5 }]);
  expect(await w.chief("log", "--night", NIGHT)).toMatch(/^Night of Sun 9 Mar: 1 asked you · cost \$1\.25\n/);
  expect(await w.run(["log", "--night", "yesterday"])).toMatchObject({ stderr: expect.stringContaining("not a date") });
});

test("a rehearsal and advice on a decision have rows, also where no run has one", async () => {
  const w = world({ dispatch: { window: distantWindow() } });
  w.project("shop");
  w.script(PAID);
  await w.run(["doctor", "--rehearse", "shop"]);
  await w.orders("shop", { format: { art: "decision", title: "Which format?" } });
  await w.drain();

  const { night, dayAfter } = await w.json("log", "--night");
  expect([...night.others, ...dayAfter.others].map(({ title, cost }) => `${title} ${cost}`)).toEqual([
    "Rehearsal $1.25",
    "Advice on 1 decision $0.07",
  ]);
  for (const part of [night, dayAfter]) expectToAddUp(part);
  expect(await w.chief("log")).toMatch(/\(shop\) +\$0\.07 +Advice on 1 decision\n.*\(shop\) +\$1\.25 +Rehearsal/);
});
