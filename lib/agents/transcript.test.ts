import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { makeScratch } from "@/test/scratch";
import { readTranscript } from "./transcript";

function logFile() {
  const { dir, remove } = makeScratch();
  onTestFinished(remove);
  return join(dir, "run.log");
}

const said = (text) => `${JSON.stringify({ type: "assistant", message: { content: [{ type: "text", text }] } })}\n`;

test("a log is read as it grows, never in the middle of a line", async () => {
  const file = logFile();
  expect(await readTranscript(file)).toEqual({ entries: [], offset: 0 });
  const bytes = Buffer.from(`\u001b[31mred\u001b[0m\n{"a":1}\n${said("Grüße")}`);
  const cut = bytes.indexOf("ü") + 1;
  appendFileSync(file, bytes.subarray(0, cut));
  const first = await readTranscript(file);
  expect(first.entries).toEqual([{ kind: "output", text: 'red\n{"a":1}' }]);
  appendFileSync(file, bytes.subarray(cut));
  expect(await readTranscript(file, first.offset)).toEqual({
    entries: [{ kind: "text", text: "Grüße" }],
    offset: bytes.length,
  });
});

test("a giant line and a flood are read in bounded parts, up to the end", async () => {
  const file = logFile();
  appendFileSync(file, `${"x".repeat(3_000_000)}\n${said("again").repeat(1200)}${said("last")}`);
  const texts = [];
  for (let part = await readTranscript(file); part.entries.length > 0; part = await readTranscript(file, part.offset)) {
    expect(JSON.stringify(part).length).toBeLessThan(50_000);
    texts.push(...part.entries.filter(({ kind }) => kind === "text").map(({ text }) => text));
  }
  expect(texts).toEqual([...Array(1200).fill("again"), "last"]);
});
