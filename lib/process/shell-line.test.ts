import { expect, test } from "vitest";
import { commandsIn } from "./shell-line";

test.each([
  [`a "b c" 'd e' f\\ g`, [["a", "b c", "d e", "f g"]]],
  ["a\nb; c && d | e", [["a"], ["b"], ["c"], ["d"], ["e"]]],
  [`a 'b; c' # d`, [["a", "b; c"]]],
  ['X="1 2" a $HOME/b "$PWD"/c', [["X=1 2", "a", "$HOME/b", "$PWD/c"]]],
  ["a x$(b c) `d`", [["b", "c"], ["d"], ["a", "x", ""]]],
  ["if a; then b; fi", [["a"], ["b"]]],
  ["cat <<'END'\nrm a\nEND", [["cat"]]],
  [
    "sh <<END\nrm a\nEND",
    [
      ["rm", "a"],
      ["sh", "rm a\n"],
    ],
  ],
  ['a "b', [["a", "b"]]],
])("%j has the commands %j", (line, words) => {
  expect(commandsIn(line).map((command) => command.words)).toEqual(words);
});

test("redirections are told from arguments, also around a group", () => {
  expect(commandsIn("a <in >out b; { c; } >>log")).toEqual([
    { words: ["a", "b"], writes: ["out"], reads: ["in"] },
    { words: ["c"], writes: [], reads: [] },
    { words: [], writes: ["log"], reads: [] },
  ]);
});
