import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import * as z from "zod";
import { followedFiles, keyOfItem, PASTED_TEXT } from "@/lib/changes";
import { ChiefError } from "@/lib/errors";
import { tryStat } from "@/lib/home";
import { normalizeTitle } from "@/lib/orders";
import { discoverProjects, findTaskFiles, projectNamed, readTaskFile, stampOfTaskFile } from "@/lib/projects";
import { isOpenItem, readTasks } from "@/lib/readers";
import type { Chief } from "@/lib/store";
import { clip } from "@/lib/text";
import { type ImportChoice, importTasks, type TaskImport, type TaskSource } from "./import-tasks";

export const importInput = z.object({
  project: z.string(),
  /** One of the project's task files, or a text with the name of the file that it came from. */
  source: z.union([z.object({ file: z.string() }), z.object({ text: z.string(), name: z.string().optional() })]),
});

export type ImportInput = z.infer<typeof importInput>;
export type ImportPlan = ReturnType<typeof previewImport>;

const MAX_SHOWN = 500;

/** Each project with the task files in its repo. */
export function importSources(chief: Chief) {
  return discoverProjects(chief.config(), chief.home).map(({ name, path }) => ({
    name,
    path,
    files: filesOf(chief, name, path),
  }));
}

function filesOf(chief: Chief, project: string, repo: string): string[] {
  if (!repo) return [];
  const followed = Object.entries(followedFiles(chief, project)).filter(
    ([file, record]) => record.followed && tryStat(join(repo, file)),
  );
  return [...new Set([...findTaskFiles(repo), ...followed.map(([file]) => file)])];
}

function read(chief: Chief, { project, source }: ImportInput): TaskSource {
  if ("text" in source) {
    const name = clip(normalizeTitle(source.name ?? ""), 100);
    return { list: readTasks(source.text, name), file: name || PASTED_TEXT };
  }
  const { file } = source;
  const repo = discoverProjects(chief.config(), chief.home).find(({ name }) => name === project)?.path ?? "";
  if (!filesOf(chief, project, repo).includes(file))
    throw new ChiefError("not-found", `${project} has no to-do file ${file}.`);
  return {
    file,
    stamp: stampOfTaskFile(repo, file),
    list: readTaskFile(repo, file),
    folder: dirname(join(repo, file)),
  };
}

/** What an import would do. It is the import itself, rolled back, so the two cannot disagree. */
export function rehearseImport(chief: Chief, project: string, source: TaskSource, choice: ImportChoice): TaskImport {
  return chief.write(() => {
    chief.sqlite.exec("SAVEPOINT preview");
    try {
      return importTasks(chief, project, source, choice);
    } finally {
      if (chief.sqlite.inTransaction) chief.sqlite.exec("ROLLBACK TO preview; RELEASE preview");
    }
  });
}

/** A guess is a row only where every row is shown, so that none is imported unseen. */
function everyRow({ list }: TaskSource): ImportChoice {
  return { leave: [], take: [], guesses: list.items.filter(isOpenItem).length <= MAX_SHOWN };
}

function fingerprintOf({ list }: TaskSource, { rows }: TaskImport): string {
  return createHash("sha256")
    .update(JSON.stringify([list, rows]))
    .digest("base64url");
}

export function previewImport(chief: Chief, input: ImportInput) {
  const source = read(chief, input);
  const project = projectNamed(chief.config(), chief.home, input.project);
  const plan = rehearseImport(chief, project, source, everyRow(source));
  const declined = new Set(source.stamp ? followedFiles(chief, project)[source.file]?.declined : []);
  const changes = plan.rows.filter(({ order }) => order.result !== "unchanged");
  // In a long file, what is new must not drown in what is known.
  const rows = (plan.rows.length > MAX_SHOWN ? changes : plan.rows).slice(0, MAX_SHOWN);
  const startsUnticked = ({ at, order, doubtful }: TaskImport["rows"][number]) => {
    const item = source.list.items[at];
    return order.result === "added" && item !== undefined && (doubtful || declined.has(keyOfItem(item)));
  };
  return {
    format: plan.format,
    tally: plan.tally,
    finished: plan.finished,
    warning: plan.warning,
    fingerprint: fingerprintOf(source, plan),
    rows: rows.map(({ at, order, unmarked, draft: { title, body, art, prio, fields } }) => ({
      ...order,
      at,
      unmarked,
      title,
      body: clip(body, 400),
      art,
      prio,
      due: fields.due,
      after: fields.after,
    })),
    more: plan.rows.length - rows.length,
    /** Doubtful items, and those that the owner has left out before. */
    unticked: rows.filter(startsUnticked).map(({ at }) => at),
    passedOver: plan.passedOver.slice(0, MAX_SHOWN),
    passedOverCount: plan.passedOver.length,
  };
}

/** Imports what the owner chose, provided that the preview is still the one whose fingerprint they were shown. */
export function importPreviewed(chief: Chief, input: ImportInput, seen: string, choice?: ImportChoice) {
  const source = read(chief, input);
  const project = projectNamed(chief.config(), chief.home, input.project);
  return chief.write(() => {
    const all = everyRow(source);
    if (fingerprintOf(source, rehearseImport(chief, project, source, all)) !== seen) {
      throw new ChiefError(
        "stale",
        "The file or the queue changed after the preview, so nothing was imported. Preview it again.",
      );
    }
    const { batch, tally } = importTasks(chief, project, source, choice && { ...all, ...choice });
    return { batch, tally };
  });
}
