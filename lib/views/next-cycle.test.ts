import { afterEach, expect, test, vi } from "vitest";
import { configSchema } from "@/lib/config/schema";
import { nextCycle } from "./next-cycle";

afterEach(() => vi.useRealTimers());

const at = (day, hour, minute) => new Date(2027, 0, day, hour, minute).getTime();

test.each([
  ["by day, when the window opens", {}, at(5, 9, 0), at(5, 22, 0)],
  ["at night, within five minutes", {}, at(5, 23, 1), at(5, 23, 5)],
  ["after the night's last cycle, the next evening", {}, at(5, 6, 57), at(5, 22, 0)],
  ["with an open window, at any hour", { window: "always" }, at(5, 9, 1), at(5, 9, 5)],
  ["once a night", { schedule: "30 2 * * *" }, at(5, 9, 0), at(6, 2, 30)],
  ["never, where the schedule misses the window", { schedule: "0 12 * * *" }, at(5, 9, 0), null],
])("the next cycle: %s", (_, dispatch, now, expected) => {
  vi.useFakeTimers({ now, toFake: ["Date"] });
  expect(nextCycle(configSchema.parse({ dispatch }).dispatch, now)).toBe(expected);
});
