import { utimesSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { triage } from "@/lib/changes/triage";
import { alarmsOf } from "@/lib/dispatch/health";
import { askAboutMissedNights } from "@/lib/dispatch/missed-night";
import { listQuestions } from "@/lib/queue/questions";
import { setPaused } from "@/lib/store/pause";
import { readLog } from "@/lib/views/log";
import { readToday } from "@/lib/views/today";
import { webhook } from "./support/hook-server";
import { clocked, world } from "./support/night";

/** Chief has run on Monday evening, unless `started` is false. */
async function monday({ settings = {}, orders = { a: {} }, started = true } = {}) {
  const w = world(settings);
  w.project("shop");
  await w.orders("shop", orders);
  const clock = clocked(w, "2030-03-04T18:00");
  const { chief } = clock;
  if (started) await clock.tick("2030-03-04T18:00");
  const approve = (time = "2030-03-04T18:05") => {
    clock.setTime(time);
    for (const id of Object.keys(orders)) triage(chief, [{ id }], { verdict: "approve" });
  };
  const missed = () => listQuestions(chief).filter(({ kind }) => kind === "missed-night");
  const changeAt = (time, dispatch) => {
    w.configure({ dispatch });
    utimesSync(join(w.home, "config.yaml"), new Date(time), new Date(time));
  };
  return { w, ...clock, approve, missed, changeAt };
}

test("a night without Chief is one question and one message, and keeps no order from the next night", async () => {
  const hook = await webhook();
  const { w, chief, tick, approve, missed } = await monday();
  approve();
  await tick("2030-03-05T08:00");
  await tick("2030-03-05T08:05");
  expect(missed()).toMatchObject([
    {
      question: "Chief missed the night, and 1 order did not run.",
      context: expect.stringMatching(/Mon.* 22:00 and 07:00\. Chief was not running.*shop\/a/),
    },
  ]);
  expect(alarmsOf(chief).map(({ kind }) => kind)).toEqual(["down"]);
  expect(readToday(chief).sentence).toBe("Chief missed the night.");

  await tick("2030-03-05T22:00");
  expect(await w.states()).toEqual({ "shop/a": "done" });
  w.configure({ notify: { quiet: "never", channels: [hook.channel] } });
  await w.drain();
  await w.chief("answer", missed()[0].id, "ok");
  await tick("2030-03-06T08:00");
  await w.drain();
  hook.close();
  expect([missed(), hook.bodies().map(({ kind }) => kind)]).toEqual([[], ["missed-night"]]);
});

test("a machine that falls asleep early in the night has missed it, and an answer ends the matter", async () => {
  const { w, chief, tick, setTime, approve, missed } = await monday({
    settings: { dispatch: { perCycle: 1 } },
    orders: { a: {}, b: {} },
  });
  approve();
  await tick("2030-03-04T22:00");
  setTime("2030-03-05T08:00");
  askAboutMissedNights(chief, Date.parse("2030-03-04T18:00"));
  expect(missed()[0].context).toMatch(/probably asleep\. Waiting then: shop\/b\./);
  await w.chief("answer", missed()[0].id, "ok");
  await tick("2030-03-05T09:00");
  expect(missed()).toEqual([]);
});

test("many nights are one question, also once their approval has lapsed", async () => {
  const { tick, approve, missed } = await monday();
  approve();
  await tick("2030-03-20T23:00");
  expect(missed()).toMatchObject([{ question: "Chief missed 7 nights, and 1 order did not run." }]);
});

test("the orders that would have followed are named too, but not one that waits for something else", async () => {
  const orders = { a: {}, b: { after: "a" }, c: { after: "b" }, d: { after: "a, ghost" } };
  const { tick, approve, missed } = await monday({ orders });
  approve();
  await tick("2030-03-05T08:00");
  expect(missed()).toMatchObject([{ question: "Chief missed the night, and 3 orders did not run." }]);
});

test("a second missed night joins the first, unless that was answered", async () => {
  const { w, chief, setTime, approve, missed } = await monday();
  const wakeAt = (time) => setTime(time) ?? askAboutMissedNights(chief);
  approve();
  wakeAt("2030-03-05T08:00");
  const [{ id }] = missed();
  await w.orders("shop", { b: {} });
  triage(chief, [{ id: "a" }], { verdict: "hold" });
  triage(chief, [{ id: "b" }], { verdict: "approve" });
  wakeAt("2030-03-06T08:00");
  expect(missed()).toMatchObject([
    {
      id,
      question: "Chief missed 2 nights, and 2 orders did not run.",
      context: expect.stringMatching(/between Mon.* 22:00 and Wed.* 07:00\./),
    },
  ]);
  await w.chief("answer", id, "ok");
  wakeAt("2030-03-07T08:00");
  expect(missed()).toMatchObject([{ question: "Chief missed the night, and 1 order did not run." }]);
});

test.each([
  ["approved again", { verdict: "approve" }, "07:30"],
  ["approved again in the last minutes", { verdict: "approve" }, "06:50"],
  ["held", { verdict: "hold" }, "07:30"],
  ["unmarked", { verdict: "reopen" }, "07:30"],
] as const)("a night was missed although its orders are %s before Chief is back", async (_, verdict, time) => {
  const { chief, tick, setTime, approve, missed } = await monday({ orders: { a: {}, b: { after: "a" } } });
  approve();
  setTime(`2030-03-05T${time}`);
  triage(chief, [{ id: "a" }, { id: "b" }], verdict);
  await tick("2030-03-05T08:00");
  expect(missed()).toMatchObject([{ question: "Chief missed the night, and 2 orders did not run." }]);
});

test("a night is missed through a broken config, by the window that last held", async () => {
  const { w, chief, setTime, approve, missed } = await monday({
    settings: { dispatch: { window: "23:00-05:00" } },
    orders: { a: {}, b: { after: "ghost" } },
  });
  approve();
  w.write(w.home, { "config.yaml": "dispatch: [" });
  setTime("2030-03-05T05:30");
  askAboutMissedNights(chief, Date.parse("2030-03-04T18:00"));
  expect(missed()).toMatchObject([
    { context: expect.stringMatching(/23:00 and 05:00\. The config has an error\. Waiting then: shop\/a\./) },
  ]);
  expect(readToday(chief).sentence).toBe("Chief missed the night.");
});

test.each([
  ["window", "in the morning", "2030-03-05T07:30", { window: "01:00-05:00" }, "22:00 and 07:00"],
  ["schedule", "in the morning", "2030-03-05T07:30", { schedule: "0 23 * * 6" }, "22:00 and 07:00"],
  ["window", "in the evening", "2030-03-04T20:00", { window: "01:00-05:00" }, "01:00 and 05:00"],
  ["window", "in its last hour", "2030-03-05T06:30", { window: "22:00-06:00" }, "22:00 and 06:00"],
  ["window", "by a file with an old date", "2029-01-01T12:00", { window: "01:00-05:00" }, "22:00 and 07:00"],
])("a night was missed although the %s is changed %s", async (_, __, time, dispatch, span) => {
  const { chief, tick, approve, missed, changeAt } = await monday();
  approve();
  changeAt(time, dispatch);
  await tick("2030-03-05T08:00");
  await tick("2030-03-05T08:05");
  expect(missed()).toMatchObject([
    { question: "Chief missed the night, and 1 order did not run.", context: expect.stringContaining(span) },
  ]);
  expect(readToday(chief).sentence).toBe("Chief missed the night.");
});

test("nights before and after a change of the window each count once", async () => {
  const { tick, approve, missed, changeAt } = await monday();
  approve();
  changeAt("2030-03-05T23:00", { window: "01:00-05:00" });
  await tick("2030-03-07T08:00");
  expect(missed()).toMatchObject([
    {
      question: "Chief missed 3 nights, and 1 order did not run.",
      context: expect.stringMatching(/between Mon.* 22:00 and Thu.* 05:00\./),
    },
  ]);
});

describe("a change of the time zone", () => {
  afterEach(() => void vi.unstubAllEnvs());
  const ONE = [{ question: "Chief missed the night, and 1 order did not run." }];

  test.each([
    ["Asia/Tokyo", "05T08:00", "07:00 and 16:00 (Asia/Tokyo time; Chief was on UTC time then)"],
    ["America/New_York", "05T13:00", "Mon 4 Mar 17:00 and 02:00"],
    ["America/Los_Angeles", "05T08:00", "Mon 4 Mar 14:00 and Mon 4 Mar 23:00"],
    ["Asia/Tokyo", "05T03:00", "07:00 and 12:00"],
  ])("to %s at %s UTC hides no night", async (zone, time, span) => {
    const { chief, tick, approve, missed } = await monday();
    approve();
    vi.stubEnv("TZ", zone);
    await tick(`2030-03-${time}Z`);
    await tick(chief.now() + 300_000);
    expect(missed()).toMatchObject([{ ...ONE[0], context: expect.stringContaining(span) }]);
    if (zone !== "America/Los_Angeles") expect(readToday(chief).sentence).toBe("Chief missed the night.");
  });

  test.each([
    ["in the evening, to where the night is over", "Asia/Tokyo", "04T21:55", "04T22:05"],
    ["in the night, to where it is still to come", "America/Los_Angeles", "05T02:00", "05T05:55"],
  ])("%s, invents none", async (_, zone, time, later) => {
    const { chief, setTime, approve, missed } = await monday();
    approve("2030-03-04T21:50");
    vi.stubEnv("TZ", zone);
    for (const at of [time, later]) setTime(`2030-03-${at}Z`) ?? askAboutMissedNights(chief);
    expect(missed()).toEqual([]);
  });

  test("after the night's one cycle ran by the old clock invents none, and the log keeps that night", async () => {
    const { chief, tick, approve, missed } = await monday({
      settings: { dispatch: { schedule: "0 23 * * *", perCycle: 1 } },
      orders: { a: {}, b: {} },
    });
    approve();
    await tick("2030-03-04T23:00");
    const { day } = readLog(chief);
    vi.stubEnv("TZ", "America/New_York");
    await tick("2030-03-05T13:00Z");
    expect(missed()).toEqual([]);
    expect(readLog(chief).day).toEqual({ ...day, end: Date.parse("2030-03-05T22:00-05:00") });
  });

  test("in a night that goes on there counts it once, and later nights by the new clock", async () => {
    const { chief, setTime, approve, missed } = await monday();
    const lookAt = (time) => setTime(time) ?? askAboutMissedNights(chief);
    approve();
    vi.stubEnv("TZ", "Europe/Berlin");
    lookAt("2030-03-05T05:55Z");
    expect(missed()).toEqual([]);
    lookAt("2030-03-05T06:05Z");
    expect(missed()).toMatchObject(ONE);
    lookAt("2030-03-06T06:05Z");
    expect(missed()[0].question).toContain("2 nights");
  });

  test("together with the window's hides none", async () => {
    const { tick, approve, missed, changeAt } = await monday();
    approve();
    changeAt("2030-03-04T20:00", { window: "01:00-05:00" });
    vi.stubEnv("TZ", "Asia/Tokyo");
    await tick("2030-03-05T08:00Z");
    expect(missed()).toMatchObject([{ ...ONE[0], context: expect.stringContaining("10:00 and 14:00") }]);
  });
});

const pause = ({ chief, setTime }, paused, time) => {
  setTime(time);
  setPaused(chief, paused);
};

test.each([
  ["nothing was approved", {}, () => {}],
  ["this is the first start", { started: false }, ({ approve }) => approve()],
  ["the order could not have run", { orders: { a: { after: "ghost" } } }, ({ approve }) => approve()],
  ["it was approved in the last minutes", {}, ({ approve }) => approve("2030-03-05T06:50")],
  ["it was approved in the morning", {}, ({ approve }) => approve("2030-03-05T07:30")],
  ["the schedule had no cycle", { settings: { dispatch: { schedule: "0 23 * * 6" } } }, ({ approve }) => approve()],
  [
    "the night's one cycle ran",
    { settings: { dispatch: { schedule: "0 23 * * *", perCycle: 1 } }, orders: { a: {}, b: {} } },
    ({ approve, tick }) => approve() ?? tick("2030-03-04T23:00"),
  ],
  ["Chief is paused", {}, (night) => night.approve() ?? pause(night, true, "2030-03-04T19:00")],
  [
    "Chief was paused until the morning",
    {},
    (night) => night.approve() ?? pause(night, true, "2030-03-04T19:00") ?? pause(night, false, "2030-03-05T07:30"),
  ],
  [
    "the window was moved into the past",
    { settings: { dispatch: { window: "09:00-12:00" } } },
    ({ approve, changeAt }) => approve() ?? changeAt("2030-03-05T07:30", { window: "19:00-21:00" }),
  ],
  [
    "the schedule was changed in the evening to have no cycle",
    {},
    ({ approve, changeAt }) => approve() ?? changeAt("2030-03-04T20:00", { schedule: "0 23 * * 6" }),
  ],
  [
    "the window was put off after it had opened",
    {},
    ({ approve, changeAt }) => approve() ?? changeAt("2030-03-04T23:00", { window: "09:00-12:00" }),
  ],
])("no night is missed when %s", async (_, given, act) => {
  const night = await monday(given);
  await act(night);
  await night.tick("2030-03-05T08:00");
  expect(night.missed()).toEqual([]);
  expect(readToday(night.chief).sentence).not.toContain("missed");
});

test("chief needs says so while Chief is still down", async () => {
  const w = world();
  w.project("shop");
  await w.orders("shop", { a: {} });
  const { chief, tick } = clocked(w, Date.now() - 2 * 24 * 3_600_000);
  await tick();
  triage(chief, [{ id: "a" }], { verdict: "approve" });
  await w.needs();
  expect(await w.needs()).toMatchObject([{ kind: "missed-night", context: expect.stringContaining("not running") }]);
});
