import { expect, test } from "vitest";
import { readTasks } from "./read";
import { isOpenItem } from "./types";

function read(text, file) {
  const open = readTasks(text, file).items.filter(isOpenItem);
  const titles = (waits) =>
    open.filter(({ guess, unsure }) => Boolean(guess || unsure) === waits).map(({ draft }) => draft.title);
  return { orders: titles(false), guesses: titles(true) };
}

test.each(["MVP (must-haves)", "Must-haves", "MVP: must have"])("a plan's list under %s is work", (heading) => {
  expect(read(`# Plan\n## ${heading}\n- User login\n## Nice-to-have\n- Dark mode`, "PLAN.md")).toEqual({
    orders: ["User login", "Dark mode"],
    guesses: [],
  });
});

test("a heading of extras does not hide the rest of a plan", () => {
  expect(read("# Plan\n## Core\n- User login\n## Nice-to-have\n- Dark mode", "PLAN.md")).toEqual({
    orders: ["Dark mode"],
    guesses: ["User login"],
  });
});
