import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { makeScratch } from "@/test/scratch";
import { findTaskFiles, readTaskFile } from "./task-files";

function repoWith(files) {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const repo = join(scratch.dir, "repo");
  scratch.write(repo, files);
  return { scratch, repo };
}

test("finds a repo's to-do files, but no empty one, folder or link to the outside", () => {
  const { scratch, repo } = repoWith({
    "TODO.md": "a",
    "docs/Backlog.txt": "b",
    "tasks/x": "c",
    "todos.md": "",
    "todo.ts": "d",
  });
  scratch.write(scratch.dir, { secret: "e" });
  symlinkSync(join(scratch.dir, "secret"), join(repo, "tasks.md"));
  expect(findTaskFiles(repo)).toEqual(["TODO.md", "docs/Backlog.txt"]);
});

test("finds the files of agent tools", () => {
  const files = [
    "todo.txt",
    "tasks/todo.md",
    ".beads/issues.jsonl",
    ".taskmaster/tasks/tasks.json",
    "specs/001-a/tasks.md",
    "specs/002-b/tasks.md",
    ".kiro/specs/c/tasks.md",
    ".planning/ROADMAP.md",
    "memory-bank/progress.md",
    "PLAN.md",
    "PROGRESS.md",
  ];
  const { repo } = repoWith(
    Object.fromEntries([...files, "backlog/tasks/task-1 - A.md", "specs/001-a/spec.md"].map((file) => [file, "a"])),
  );
  expect(findTaskFiles(repo)).toEqual([...files, "backlog/tasks"]);
});

test("Backlog.md's folder is one list, in which a task that was moved away is finished", () => {
  const task = (id, title) => `---\nid: ${id}\ntitle: ${title}\nstatus: To Do\n---\n`;
  const { repo } = repoWith({
    "backlog/completed/task-1.md": task("task-1", "Logo"),
    "backlog/tasks/readme.md": "# Tasks",
    "backlog/tasks/task-2 - Feed.md": task("task-2", "Feed"),
    "backlog/tasks/task-2 - Tax.md": task("task-2", "Tax"),
  });
  expect(readTaskFile(repo, "backlog/tasks").items).toMatchObject([
    { draft: { title: "Logo" }, finished: true },
    { draft: { title: "readme.md" }, passedOver: expect.any(String) },
    { draft: { title: "Feed" }, finished: false, passedOver: null },
    { draft: { title: "Tax" }, finished: false, passedOver: null },
  ]);
});
