import type { DemoOrder, DesignScript, Flaw } from "../types";
import { testFile } from "./test-file";

const FINDINGS: DesignScript["findings"] = [
  ["requirements", "Nothing says what happens when the new name is taken."],
  ["requirements", "Nothing says what happens when the old note does not exist."],
  ["requirements", "Links with a label, [[name|label]], are left out."],
  ["requirements", "Links to a heading, [[name#heading]], are left out."],
  ["requirements", "Requirement 1 does not say whether the text of the note may change."],
  ["design", "Search ignores case, and the design matches links exactly."],
  ["design", "It is assumed, and not shown, that names hold no brackets."],
  ["design", "A name is put into a regular expression as it is."],
  ["design", "A new name with a dollar sign is read as a replacement pattern."],
  ["plan", "No step covers a note that links to itself."],
  ["plan", "No step brings the README up to date."],
  ["requirements", "A name that is only spaces is not ruled out."],
  ["requirements", "Renaming a note to its own name has no stated result."],
  ["design", "The caller's list of notes is changed in place."],
  ["design", "The count of changed links is promised and never returned."],
  ["design", "A name with a slash would leave the notes folder."],
  ["plan", "The success command does not show that a refusal changes nothing."],
  ["design", "Links inside code blocks are rewritten too."],
  ["design", "Two spellings of an accented name count as two notes."],
  ["design", "Nothing limits the length of a name."],
  ["plan", "No step tries a folder of ten thousand notes."],
  ["design", "Embeds, ![[name]], are not mentioned."],
  ["design", "Markdown links, [label](name.md), stay as they are."],
];

const DRAFT = `export function rename(notes, from, to) {
  const name = to;
  const old = notes.find((note) => note.name == from);
  // checks
  const link = new RegExp("\\\\[\\\\[" + from + "(?=[\\\\]|#])", "");
  const relink = (text) => text.replace(link, "[[" + name);
  return notes.map((note) => ({ name: note === old ? name : note.name, text: relink(note.text) }));
}
`;

const flaw = (round: number, foundBy: Flaw["foundBy"], text: string, at: string, fix: string): Flaw => ({
  ...{ round, foundBy, text, at, fix },
  severity: foundBy === "reviewer" ? "medium" : "high",
  file: "src/rename.js",
});

/** A designed run: five audits, the owner's ruling at the cap, and three rounds of review. */
export const renameNotes: DemoOrder = {
  title: "Rename a note and keep its links",
  body: "Renaming a note breaks every link to it. Add a rename that rewrites them, and that loses nothing.",
  summary: "rename() gives a note a new name and rewrites each link to it. It refuses a name that is taken.",
  fields: { flow: "designed" },
  daysOld: 6,
  history: { was: "ruled" },
  design: {
    requirements: [
      "A renamed note has the new name and its old text.",
      "Each [[link]] to it names the new name.",
      "A name that is taken is refused, and nothing changes.",
      "A link keeps its label and its heading.",
      "A name that is empty or has a slash is refused.",
      "The caller's list of notes is left as it was.",
    ],
    paragraphs: [
      "`rename(notes, from, to)` in `src/rename.js` returns the notes as they are afterwards.",
      "Rejected: an alias for the old name. Other programs that read the folder would not know it.",
      "It checks both names before it changes anything, and throws where one is wrong.",
      "One pattern finds a link by its start, so a label or a heading after it is never touched.",
      "A name is trimmed first. It may not be empty or hold a slash.",
      "It builds a new list and writes no file: saving is the caller's.",
    ],
    findings: FINDINGS,
    counts: [23, 14, 12, 13, 9],
    tests: [
      [
        "test/rename.test.js",
        testFile("rename", "rename", {
          "renames the note":
            'assert.deepEqual(rename([{ name: "a", text: "x" }], "a", "b"), [{ name: "b", text: "x" }])',
          "rewrites a link": 'assert.equal(rename([{ name: "a", text: "[[a]]" }], "a", "b")[0].text, "[[b]]")',
          "keeps a label": 'assert.equal(rename([{ name: "a", text: "[[a|A]]" }], "a", "b")[0].text, "[[b|A]]")',
        }),
      ],
    ],
    covers: [
      { requirement: 1, test: "test/rename.test.js: renames the note" },
      { requirement: 2, test: "test/rename.test.js: rewrites a link" },
      { requirement: 4, test: "test/rename.test.js: keeps a label" },
    ],
  },
  edits: [
    ["src/rename.js", DRAFT],
    ["docs/rename.md", "# Renaming\n\n`rename(notes, from, to)` also rewrites each link to the note.\n"],
  ],
  flaws: [
    flaw(1, "reviewer", "Only the first link of a note is rewritten.", '", "");', '", "g");'),
    flaw(1, "reviewer", "The new name is not trimmed.", "name = to;", "name = to.trim();"),
    flaw(1, "reviewer", 'With ==, the number 1 finds the note "1".', "name == from", "name === from"),
    flaw(
      1,
      "reviewer",
      "A name that is taken is not refused.",
      "// checks\n",
      'if (notes.some((note) => note.name === name)) throw new Error("That name is taken.");\n',
    ),
    flaw(
      1,
      "security-reviewer",
      "The old name goes into a pattern unescaped.",
      "+ from +",
      '+ from.replace(/[^\\w\\s]/g, "\\\\$&") +',
    ),
    flaw(2, "reviewer", "A dollar sign in the new name is read as a pattern.", 'link, "[["', 'link, () => "[["'),
    flaw(2, "reviewer", "A note's other fields are lost.", "({ name: note", "({ ...note, name: note"),
    flaw(
      2,
      "security-reviewer",
      "A name with a slash leaves the notes folder.",
      ";\n  const old",
      ';\n\n  if (!name || name.includes("/")) throw new Error("That is no name.");\n\n  const old',
    ),
  ],
};
