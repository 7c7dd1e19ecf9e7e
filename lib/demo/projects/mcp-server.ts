import type { DemoProject } from "../types";
import { renameNotes } from "./rename-notes";
import { testFile } from "./test-file";

export const mcpServer: DemoProject = {
  name: "mcp-server",
  briefing: "Tool names are public: clients break when one changes.",
  daysIdle: 9,
  files: {
    ".claude/STATUS.md": `# Current status

Version 0.4 is out, with search and read tools for a folder of notes.

## Next
- Move to the new protocol version
- Add a tool that appends to a note

## Open questions
- Should writing be off unless the user turns it on?
`,
    "src/server.js": `export const PROTOCOL = "2025-03-26";

export const TOOLS = ["search_notes", "read_note"];
`,
    "src/search.js": `export function search(notes, query) {
  return notes.filter((note) => note.text.includes(query));
}
`,
    "test/server.test.js": testFile("server", "TOOLS", {
      "keeps the tool names": 'assert.deepEqual(TOOLS, ["search_notes", "read_note"])',
    }),
    "test/search.test.js": testFile("search", "search", {
      "finds a word": 'assert.equal(search([{ text: "buy oats" }], "oats").length, 1)',
    }),
  },
  orders: {
    "ignore-case": {
      title: "Search without regard to case",
      body: 'A search for "sqlite" misses every note that says "SQLite". Models rarely try a second spelling.',
      daysOld: 6,
      history: { was: "run", nightsAgo: 2 },
      edits: [["src/search.js", "text.includes(query)", "text.toLowerCase().includes(query.toLowerCase())"]],
    },
    "rename-notes": renameNotes,
    "append-tool": {
      title: "Add a tool that appends to a note",
      body: "Add append_note(name, text). It only ever adds to the end, and only inside the notes folder. Keep the other tool names.",
      summary: "The new tool append_note adds text to the end of a note. The other tools are as they were.",
      prio: "high",
      fields: { flow: "planned" },
      daysOld: 4,
      history: { was: "run", nightsAgo: 0 },
      edits: [
        ["src/server.js", '"read_note"]', '"read_note", "append_note"]'],
        ["test/server.test.js", '"read_note"]', '"read_note", "append_note"]'],
        [
          "src/append.js",
          `import { appendFileSync } from "node:fs";
import path from "node:path";

export const fileOf = (folder, name) => path.join(folder, name + ".md");

export function appendNote(folder, name, text) {
  appendFileSync(fileOf(folder, name), text);
}
`,
        ],
        [
          "test/append.test.js",
          testFile("append", "fileOf", {
            "finds a note's file": 'assert.equal(fileOf("/notes", "ideas"), "/notes/ideas.md")',
          }),
        ],
      ],
      flaws: [
        {
          foundBy: "security-reviewer",
          severity: "high",
          text: 'A name such as "../README" writes outside the notes folder. Keep only its last part.',
          file: "src/append.js",
          at: "folder, name + ",
          fix: "folder, path.basename(name) + ",
        },
        {
          foundBy: "reviewer",
          severity: "medium",
          text: "The text is glued to the note's last line. Begin it on a new one.",
          file: "src/append.js",
          at: "name), text);",
          fix: 'name), "\\n" + text);',
        },
      ],
    },
    "new-protocol": {
      title: "Move to the new protocol version",
      body: "Two clients now warn about the old one. Announce 2025-06-18 and keep the tool names.",
      prio: "high",
      dueInDays: 3,
      daysOld: 3,
      edits: [["src/server.js", "2025-03-26", "2025-06-18"]],
    },
    "cap-results": {
      title: "Return at most 50 search results",
      body: 'A search for "the" returns every note and fills the whole context window.',
      daysOld: 1,
      edits: [["src/search.js", "));\n}", ")).slice(0, 50);\n}"]],
    },
    "list-tags": {
      title: "Add a tool that lists tags",
      body: "While working on search I saw models guess at tag names. A list of the tags in use would save those calls.",
      daysOld: 1,
      history: { was: "proposed", origin: "an agent, through MCP" },
    },
  },
};
