import { expect, test } from "vitest";
import { needsSentence, nightSentence } from "./headline";

const NONE = {
  verified: 0,
  deployed: 0,
  merged: 0,
  "ships-later": 0,
  "not-live": 0,
  reverted: 0,
  asking: 0,
  stopped: 0,
};

test.each([
  [{ verified: 21 }, {}, "21 orders went live last night, verified."],
  [{ deployed: 1 }, {}, "1 order was deployed last night, unverified."],
  [{ merged: 2, "ships-later": 1 }, {}, "3 orders were merged last night."],
  [{ verified: 17, merged: 4 }, {}, "21 orders got done last night, 17 verified live."],
  [{ deployed: 2, merged: 1 }, { period: "tonight" }, "3 orders got done tonight, 2 deployed unverified."],
  [{ reverted: 1, asking: 2, stopped: 1 }, {}, "Nothing got done last night."],
  [{}, { worked: false }, "Nothing ran last night."],
  [{}, { worked: false, period: "tonight" }, "Nothing has run yet tonight."],
  [{ asking: 1 }, { period: "since last night" }, "Nothing got done since last night."],
  [{}, { worked: false, missed: true }, "Chief missed the night."],
])("%j %j: %s", (outcomes, night, sentence) => {
  const usual = { worked: true, missed: false, period: "last night" };
  expect(nightSentence({ ...usual, ...night, outcomes: { ...NONE, ...outcomes } })).toBe(sentence);
});

test("it never says that nothing needs the owner while an alarm is up", () => {
  expect(needsSentence(0, 0)).toBe("Nothing needs you.");
  expect(needsSentence(0, 1)).toBe("Chief itself needs you.");
  expect(needsSentence(1, 0)).toBe("One thing needs you.");
  expect(needsSentence(12, 1)).toBe("12 things need you.");
});
