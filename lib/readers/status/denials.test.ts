import { expect, test } from "vitest";
import { namesNothing } from "./denials";

test.each([
  "Nothing is blocking us right now.",
  "There is no blocker.",
  "Not currently blocked.",
  "All blockers resolved.",
  "No issues blocking the release.",
  "No further work is required.",
  "Nothing planned for now.",
  "TBD",
])("is no item: %s", (text) => {
  expect(namesNothing(text)).toBe(true);
});

test.each([
  "No tests",
  "No progress",
  "No decision yet",
  "Nothing loads",
  "None, except DNS",
  "Not blocked on Windows",
])("is an item: %s", (text) => {
  expect(namesNothing(text)).toBe(false);
});
