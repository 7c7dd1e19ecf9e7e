import { expect, test } from "vitest";
import { readTasks } from "./read";

test.each([
  ["Future levels (the menu has room)", false],
  ["Outstanding after Sprint 3 (by urgency)", false],
  ["Future considerations", true],
  ["Future levels (old)", true],
])("an item of a plan under %s waits for a tick: %s", (heading, waits) => {
  const [item] = readTasks(`# Plan\n## ${heading}\n- Ice cave`, "PLAN.md").items;
  expect(item).toMatchObject({ passedOver: null, guess: false, unsure: waits });
});
