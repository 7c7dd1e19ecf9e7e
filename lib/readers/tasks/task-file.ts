import { normalizeLines } from "@/lib/orders";
import { readFrontMatter } from "../markdown/front-matter";
import { meansFinished } from "../progress";
import { prioOfWord, type Tracked } from "./tracked";

const TASK_NAME = /(?:^|\/)(task-\d+(?:\.\d+)*)\b[ -]*([^/]*)\.md$/i;

/** Backlog.md keeps a file per task: front matter with an id, a title and a status, and then its text. */
export function taskOfFile(text: string, file: string): Tracked | null {
  const lines = normalizeLines(text);
  const { matter, start } = readFrontMatter(lines);
  const keys = new Map(Object.entries(matter).map(([key, value]) => [key.toLowerCase(), value]));
  const values = (key: string) =>
    [keys.get(key)]
      .flat()
      .filter((value) => typeof value === "string")
      .filter((value) => !/^(null|~|)$/.test(value));
  // One that was written by hand has these in its name and its first lines.
  const [, numbered, named] = TASK_NAME.exec(file) ?? [];
  const written = (pattern: RegExp) =>
    lines.slice(start, start + 20).flatMap((line) => pattern.exec(line.replaceAll("*", ""))?.[1] ?? [])[0];
  const title = values("title")[0] ?? (numbered && (written(/^# (.+)/) ?? named));
  const status = values("status")[0] ?? written(/^[#\s-]*Status: (.+)/i) ?? "";
  // The notes of some editors have an id and a title too, and a plan may have a status.
  const isTask =
    numbered || (keys.has("status") && ["id", "priority", "assignee", "dependencies"].some((key) => keys.has(key)));
  if (!title || !isTask) return null;
  const id = values("id")[0] ?? numbered ?? title;
  const body = lines.slice(start).filter((line) => !/^<!-- [A-Z_:]+:(BEGIN|END) -->$/.test(line));
  return {
    id: idOf(id),
    title,
    texts: [["", body.join("\n")]],
    prio: prioOfWord(values("priority")[0]),
    due: values("due_date")[0] ?? values("due")[0],
    finished:
      meansFinished(status.replace(/ [-–—] .*/, "")) || /^(rejected|duplicate|obsolete|abandoned)$/i.test(status),
    parent: [...values("parent_task_id"), ...values("parent")].map(idOf)[0],
    needs: values("dependencies").map(idOf),
  };
}

/** "TASK-7", "task-007" and "7" are one task. */
function idOf(written: string): string {
  return written
    .trim()
    .toLowerCase()
    .replace(/^(?=\d)/, "task-")
    .replace(/(?<=[-.])0+(?=\d)/g, "");
}
