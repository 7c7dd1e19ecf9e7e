import { expect, test } from "vitest";
import { recallAnswer, rememberAnswer } from "./answers";

test("the oldest answers make room, by number and by size, and a huge one is not kept", () => {
  const kept = (...questions) => questions.filter((question) => recallAnswer(question) !== undefined);
  for (let n = 0; n <= 200; n++) rememberAnswer(`small ${n}`, "");
  expect(kept("small 0", "small 1")).toEqual(["small 1"]);
  for (const name of ["a", "b", "c"]) rememberAnswer(name, "x".repeat(1_500_000));
  rememberAnswer("huge", "x".repeat(3_000_000));
  expect(kept("small 200", "a", "b", "c", "huge")).toEqual(["b", "c"]);
});
