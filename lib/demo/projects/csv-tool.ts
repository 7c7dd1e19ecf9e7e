import type { DemoProject } from "../types";
import { testFile } from "./test-file";

export const csvTool: DemoProject = {
  name: "csv-tool",
  branch: "trunk",
  briefing: "A command-line tool with no dependencies. Results go to stdout and messages to stderr.",
  daysIdle: 34,
  breakingCommit: {
    file: "test/read.test.js",
    from: "../src/read.js",
    to: "../src/reed.js",
    message: "Tidy the tests' imports",
  },
  files: {
    "STATUS.md": `Status: Stable at 1.3, with a few bug reports open
Next steps: Read files that Excel saved
`,
    "src/read.js": `export function rows(text) {
  return text.split("\\n").map((line) => line.split(","));
}
`,
    "test/read.test.js": testFile("read", "rows", { "splits cells": 'assert.deepEqual(rows("a,b"), [["a", "b"]])' }),
  },
  orders: {
    "windows-line-ends": {
      title: "Read files with Windows line ends",
      body: "The last cell of every row keeps a carriage return, so filters on that column match nothing.",
      summary: "Rows may end in CRLF, and the last cell no longer keeps the carriage return.",
      daysOld: 5,
      history: { was: "run", nightsAgo: 0 },
      edits: [["src/read.js", 'split("\\n")', "split(/\\r?\\n/)"]],
    },
    semicolons: {
      title: "Let the separator be chosen",
      body: "Excel saves with semicolons in much of Europe. Take the separator as an option, and keep the comma as the default.",
      daysOld: 8,
      history: { was: "blocked" },
      edits: [
        ["src/read.js", "rows(text)", 'rows(text, separator = ",")'],
        ["src/read.js", 'split(",")', "split(separator)"],
      ],
    },
    "quoted-cells": {
      title: "Keep commas inside quoted cells",
      body: 'A cell such as "Berlin, Mitte" is split in two. Follow RFC 4180, doubled quotes included.',
      daysOld: 1,
      history: { was: "proposed", origin: "chief add" },
    },
  },
};
