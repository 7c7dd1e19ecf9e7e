import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect } from "vitest";

/** The one open question, which must be of this kind. */
export async function onlyQuestion(w, kind) {
  const questions = await w.needs();
  expect(questions.map((question) => `${question.kind}: ${question.question}`)).toEqual([
    expect.stringMatching(`^${kind}: `),
  ]);
  expect(questions[0].options.length).toBeGreaterThan(0);
  if (kind !== "decision") expect(questions[0].recommendation).toBeTruthy();
  return questions[0];
}

/** Answers the one open question and lets the work go on. */
export async function answer(w, kind, ...reply) {
  const question = await onlyQuestion(w, kind);
  await w.chief("answer", question.id, ...reply);
  await w.drain();
  return question;
}

/** A hash of each file in a working copy. */
export function filesOf(repo) {
  const files = readdirSync(repo, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(repo, join(entry.parentPath, entry.name)))
    .filter((path) => !path.startsWith(".git/"));
  return Object.fromEntries(
    files.map((path) => [
      path,
      createHash("sha1")
        .update(readFileSync(join(repo, path)))
        .digest("hex"),
    ]),
  );
}

export const subjects = (w, repo, branch = "main") => w.git(repo, "log", "--format=%s", branch).split("\n");
export const tree = (w, repo, branch = "main") =>
  w.git(repo, "ls-tree", "-r", "-z", "--name-only", branch).split("\0").filter(Boolean);
export const stagesOf = (order) => order.evidence.stages.map(({ stage, result }) => `${stage} ${result}`);
