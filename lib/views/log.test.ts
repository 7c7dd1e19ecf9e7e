import { expect, test } from "vitest";
import { journalEntries } from "@/db";
import { recordRuns } from "@/e2e/support/history";
import { clocked, world } from "@/e2e/support/night";
import { HOUR, MINUTE } from "@/lib/text/duration";
import { readLog, readTrend } from "./log";

const at = (time) => new Date(`2027-03-${time}`).getTime();
const morning = (settings = {}) => clocked(world(settings), "2027-03-10T08:00").chief;

test("the log opens on the latest night in which anything ran, and steps over empty ones", () => {
  const chief = morning();
  recordRuns(chief.sqlite, [{ at: at("02T23:00") }, { at: at("07T01:00") }, { at: at("07T15:00"), project: "blog" }]);
  const log = readLog(chief);
  expect(log).toMatchObject({ day: { date: "2027-03-06" }, earlier: "2027-03-02", later: null });
  expect([log.night, log.dayAfter].map(({ lanes }) => lanes.map((lane) => lane.project))).toEqual([["shop"], ["blog"]]);
  expect(log.dayAfter.axis.end).toBeGreaterThan(at("07T15:09"));
  expect(readLog(chief, { night: "2027-03-02" })).toMatchObject({
    night: { axis: { ticks: ["22:00", "01:00", "04:00", "07:00"] } },
    later: "2027-03-06",
  });
  expect(readLog(chief, { project: "blog" })).toMatchObject({
    night: { rows: [] },
    dayAfter: { rows: [{ project: "blog" }] },
    earlier: null,
  });
});

test.each(["22:00-07:00", "01:00-05:00", "09:00-17:00", "always"])(
  "with the window %s each run is on one page",
  (window) => {
    const chief = morning({ dispatch: { window } });
    recordRuns(
      chief.sqlite,
      Array.from({ length: 48 }, (_, n) => ({ at: at("05T00:10") + n * HOUR })),
    );
    const seen = [];
    for (let night = readLog(chief).day.date; night; night = readLog(chief, { night }).earlier) {
      const log = readLog(chief, { night, rows: 100 });
      seen.push(...[...log.dayAfter.rows, ...log.night.rows].map((row) => row.run));
    }
    expect(seen).toEqual(Array.from({ length: 48 }, (_, n) => 48 - n));
  },
);

test("a cost that nobody reported is unknown, not zero", () => {
  const chief = morning();
  recordRuns(chief.sqlite, [
    { at: at("08T23:00"), costs: [null] },
    { at: at("09T23:00"), costs: [1.5, null] },
  ]);
  expect(
    readTrend(chief)
      .slice(-3)
      .map((night) => night.cost),
  ).toEqual(["$0", "unknown", "$1.50 + unknown"]);
  expect(readLog(chief, { night: "2027-03-08" }).night.rows[0].cost).toBe("unknown");
});

test("the hours that a run waited are not drawn as work, and trouble comes first", () => {
  const chief = morning();
  recordRuns(chief.sqlite, [
    { at: at("09T23:00"), project: "zoo", status: "asking", stage: "review", delivery: null },
    { at: at("09T23:30") },
  ]);
  const later = { runId: 1, stage: "land", startedAt: at("10T02:00"), endedAt: at("10T06:00") };
  const crash = { ...later, startedAt: at("10T06:30"), endedAt: at("10T06:31"), outcome: { kind: "crash" } };
  chief.db
    .insert(journalEntries)
    .values([{ ...later, outcome: { kind: "wait" } }, crash])
    .run();
  const { night } = readLog(chief);
  expect(night.lanes[0].runs[0].workPeriods.map(({ start, end }) => (end - start) / MINUTE)).toEqual([9, 0, 1]);
  expect(night.rows.map((row) => row.tone)).toEqual(["crash", "pass"]);
  expect(night.outcomes).toMatchObject({ merged: 1, asking: 1 });
});

test("runs of a project that worked at the same time are drawn apart", () => {
  const chief = morning();
  recordRuns(
    chief.sqlite,
    ["22:00", "22:02", "23:00"].map((time) => ({ at: at(`09T${time}`) })),
  );
  const tracks = readLog(chief).night.lanes[0].runs.map(({ track }) => track);
  expect(tracks.toSorted()).toEqual([0, 0, 1]);
});

test("a huge night is cut and says so, while its totals stay whole", () => {
  const chief = morning();
  recordRuns(
    chief.sqlite,
    Array.from({ length: 400 }, (_, n) => ({ at: at("09T22:00") + n * MINUTE, project: `p${n % 100}` })),
  );
  const { night } = readLog(chief);
  expect(night.lanes.flatMap((lane) => lane.runs).length).toBeLessThan(150);
  expect(night).toMatchObject({ cutAt: expect.any(String), outcomes: { merged: 400 }, cost: "$300" });
  expect(night.rows).toHaveLength(20);
  expect(night.more).toEqual({ runs: 380, cost: "$285" });
});

test("rows of less than a cent add up to the night's cost", () => {
  const chief = morning();
  recordRuns(
    chief.sqlite,
    [0.004, 0.004, 0.004, 0.334, 0.333].map((cost) => ({ at: at("09T23:00"), costs: [cost] })),
  );
  const { night } = readLog(chief);
  expect(night.cost).toBe("$0.68");
  expect(night.rows.reduce((cents, row) => cents + Math.round(100 * row.costUsd), 0)).toBe(68);
});

test("a call that is under way when the night ends counts on the day after", () => {
  const chief = morning();
  recordRuns(chief.sqlite, [{ at: at("10T06:55"), costs: [1, 2] }]);
  chief.sqlite.prepare("update jobs set endedAt = ? where costUsd = 2").run(at("10T07:02"));
  expect(readLog(chief)).toMatchObject({
    night: { cost: "$1", rows: [{ cost: "$1" }] },
    dayAfter: { cost: "$2", rows: [{ cost: "$2" }] },
  });
});

test.each([undefined, "shop"])("no query of the log reads a whole table of history (project: %s)", (project) => {
  const chief = morning();
  recordRuns(chief.sqlite, [{ at: at("09T23:00"), status: "asking" }]);
  const prepare = chief.sqlite.prepare.bind(chief.sqlite);
  const plans = [];
  chief.sqlite.prepare = (sql) => {
    const blanks = Array.from(sql.matchAll(/\?/g), () => 1);
    plans.push(
      ...prepare(`explain query plan ${sql}`)
        .all(blanks)
        .map((row) => row.detail),
    );
    return prepare(sql);
  };
  readLog(chief, { project });
  readTrend(chief, project);
  expect(plans.filter((plan) => /^SEARCH steps/.test(plan))).not.toEqual([]);
  // That index holds the reverts alone.
  const whole = plans.filter((plan) => !plan.endsWith("USING INDEX orders_reverts"));
  expect(whole.filter((plan) => /^SCAN (runs|steps|jobs|orders|events|[ers]\b)/.test(plan))).toEqual([]);
});

test.each(["23:30-05:00", "01:00-05:00", "09:00-17:00", "07:30-21:00"])(
  "a night keeps its limits when the window becomes %s",
  async (window) => {
    const w = world();
    const { chief, tick, setTime } = clocked(w, "2027-03-09T12:00");
    await tick();
    recordRuns(chief.sqlite, [{ at: at("09T22:30") }, { at: at("10T06:00") }]);
    const lastNight = () => {
      const { day, night } = readLog(chief, { night: "2027-03-09" });
      return [day.start, day.nightEnd, night.rows.map(({ run }) => run)];
    };
    const asItWas = [at("09T22:00"), at("10T07:00"), [2, 1]];
    setTime("2027-03-10T08:00");
    w.configure({ dispatch: { window } });
    expect(lastNight()).toEqual(asItWas);
    await tick();
    setTime("2027-03-13T08:00");
    expect(lastNight()).toEqual(asItWas);

    recordRuns(
      chief.sqlite,
      Array.from({ length: 60 }, (_, n) => ({ at: at("10T07:10") + n * HOUR })),
    );
    const pages = [];
    for (let night = readLog(chief).day.date; night; night = readLog(chief, { night }).earlier)
      pages.push(readLog(chief, { night, rows: 100 }));
    const seen = pages.flatMap((log) => [...log.dayAfter.rows, ...log.night.rows].map((row) => row.run));
    expect(seen).toEqual(Array.from({ length: 62 }, (_, n) => 62 - n));
    expect(pages[0].day.start).toBe(new Date(`${pages[0].day.date}T${window.slice(0, 5)}`).getTime());
  },
);
