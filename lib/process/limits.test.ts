import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { HOUR, MINUTE } from "@/lib/text/duration";
import { watchLimits } from "./limits";

let asleep = 0;
beforeEach(() => {
  vi.useFakeTimers();
  vi.spyOn(performance, "now").mockImplementation(() => Date.now() + asleep);
});
afterEach(() => vi.useRealTimers());

test("time asleep counts towards no limit", () => {
  const passed = vi.fn();
  watchLimits({ timeoutMs: 30 * MINUTE }, passed);
  vi.advanceTimersByTime(MINUTE);
  asleep += 8 * HOUR;
  vi.advanceTimersByTime(28 * MINUTE);
  expect(passed).not.toHaveBeenCalled();
  vi.advanceTimersByTime(2 * MINUTE);
  expect(passed.mock.calls).toEqual([["timeout"]]);
});

test("output puts silence off", () => {
  const passed = vi.fn();
  const limits = watchLimits({ timeoutMs: HOUR, silenceMs: 10 * MINUTE }, passed);
  vi.advanceTimersByTime(9 * MINUTE);
  limits.onOutput();
  vi.advanceTimersByTime(9 * MINUTE);
  expect(passed).not.toHaveBeenCalled();
  vi.advanceTimersByTime(2 * MINUTE);
  expect(passed.mock.calls).toEqual([["silence"]]);
});
