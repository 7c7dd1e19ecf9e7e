import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { formatSpan, inWindow, lastNight, nextAt, parseSpan } from "./window";

beforeEach(() => vi.stubEnv("TZ", "Europe/Berlin"));
afterEach(() => vi.unstubAllEnvs());

const NIGHT = { from: 22 * 60, to: 7 * 60 };

test.each([
  ["22:00-07:00", "22:00–07:00"],
  [" 22 – 7 ", "22:00–07:00"],
  ["9:30-24:00", "09:30–00:00"],
])("reads %j", (text, shown) => expect(formatSpan(parseSpan(text))).toBe(shown));

test.each(["22:00", "25:00-07:00", "22:60-07:00", "07:00-07:00", "10pm-7am"])("refuses %j", (text) => {
  expect(parseSpan(text)).toBeNull();
});

test.each([
  ["21:59", false],
  ["22:00", true],
  ["00:00", true],
  ["06:59", true],
  ["07:00", false],
])("the night at %s local time: %s", (time, open) => {
  const now = Date.parse(`2026-11-15T${time}+01:00`);
  expect(inWindow(NIGHT, now)).toBe(open);
  expect(inWindow({ from: NIGHT.to, to: NIGHT.from }, now)).toBe(!open);
  expect(inWindow("always", now)).toBe(true);
});

test.each([
  ["2026-03-28T22:00+01:00", "2026-03-29T07:00+02:00"],
  ["2026-10-24T22:00+02:00", "2026-10-25T07:00+01:00"],
])("the night of %s follows the clocks when they change", (from, to) => {
  const [start, end] = [from, to].map(Date.parse);
  expect(nextAt(NIGHT.to, start)).toBe(end);
  expect(lastNight(NIGHT, end)).toEqual({ start, end });
  expect(lastNight("always", end + 1)).toEqual({ start, end });
});

test("the next time is tomorrow's when it is that time now", () => {
  expect(nextAt(NIGHT.from, Date.parse("2026-11-15T22:00+01:00"))).toBe(Date.parse("2026-11-16T22:00+01:00"));
});
