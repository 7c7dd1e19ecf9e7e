import { normalizeLines } from "@/lib/orders";
import { readFrontMatter } from "../markdown/front-matter";
import { meansFinished } from "../progress";
import { prioOfWord, type Tracked } from "./tracked";

/** Backlog.md keeps a file per task: front matter with an id, a title and a status, and then its text. */
export function taskOfFile(text: string): Tracked | null {
  const lines = normalizeLines(text);
  const { matter, start } = readFrontMatter(lines);
  const keys = new Map(Object.entries(matter).map(([key, value]) => [key.toLowerCase(), value]));
  const values = (key: string) =>
    [keys.get(key)]
      .flat()
      .filter((value) => typeof value === "string")
      .filter((value) => !/^(null|~|)$/.test(value));
  const [[id], [title], [status]] = [values("id"), values("title"), values("status")];
  // The notes of some editors have an id and a title too.
  if (!id || !title || !keys.has("status")) return null;
  const body = lines.slice(start).filter((line) => !/^<!-- [A-Z_:]+:(BEGIN|END) -->$/.test(line));
  return {
    id: idOf(id),
    title,
    texts: [["", body.join("\n")]],
    prio: prioOfWord(values("priority")[0]),
    due: values("due_date")[0] ?? values("due")[0],
    finished: meansFinished(status ?? "") || /^(rejected|duplicate|obsolete|abandoned)$/i.test(status ?? ""),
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
