import { basename, dirname, relative, resolve } from "node:path";
import { isWithin, readTextFile, realPath } from "@/lib/home";
import { accountOf, importTasks, rehearseImport, type TaskImport, type TaskSource } from "@/lib/intake";
import { discoverProjects, isTaskFolder, projectsNamed, readTaskFile, stampOfTaskFile } from "@/lib/projects";
import { MAX_IMPORT_BYTES, readTasks } from "@/lib/readers";
import { clip, countOf } from "@/lib/text";
import { print, printJson, printMessage } from "./output";
import { openForCommand } from "./session";

const SHOWN_PASSED_OVER = 10;

export function importFile(
  file: string,
  options: { project?: string[]; dryRun?: boolean; guesses?: boolean; json?: boolean },
): void {
  const chief = openForCommand();
  const projects = projectsNamed(chief.config(), chief.home, options.project ?? "all");
  const choice = { leave: [], take: [], guesses: options.guesses };
  const repos = new Map(discoverProjects(chief.config(), chief.home).map(({ name, path }) => [name, path]));
  const sources = projects.map((project) => ({
    project,
    ...read(repos.get(project), file),
    grouped: projects.length > 1,
  }));
  const results = chief.write(() =>
    sources.map((source) => (options.dryRun ? rehearseImport : importTasks)(chief, source.project, source, choice)),
  );
  const orders = results.flatMap(({ rows }) => rows.map(({ order }) => order));
  if (options.json) printJson(orders);
  else if (orders.length) print(orders.map(({ id, result }) => `${result.padEnd(9)} ${id}`).join("\n"));
  for (const { id, notes } of orders) for (const note of notes) printMessage(`${id}: ${note}`);
  for (const result of results) printAccount(result, options);
}

function printAccount(result: TaskImport, options: { dryRun?: boolean }): void {
  const { passedOver, tally } = result;
  const shown = options.dryRun ? passedOver : passedOver.slice(0, SHOWN_PASSED_OVER);
  for (const { title, reason } of shown) printMessage(`Passed over (${reason}): ${clip(title, 70)}`);
  if (result.warning) printMessage(result.warning);
  // The warning names only the first few.
  const unmarked = result.rows.filter((row) => row.unmarked).map(({ order }) => order.id);
  if (unmarked.length > 3) printMessage(`They are: ${unmarked.join(", ")}`);
  const sentences = [
    options.dryRun && "A dry run, so nothing was saved:",
    `Added ${countOf(tally.added, "order")}.`,
    ...accountOf(result),
    shown.length < passedOver.length && "--dry-run lists them all.",
    passedOver.length > 0 && "To import one, tick it in the Inbox's preview.",
    "An import approves nothing.",
  ];
  printMessage(sentences.filter(Boolean).join(" "));
}

function read(repo: string | undefined, given: string): TaskSource {
  const path = realPath(resolve(given));
  const inRepo = repo && isWithin(path, realPath(repo)) ? relative(realPath(repo), path) : null;
  const followed = repo && inRepo ? { file: inRepo, stamp: stampOfTaskFile(repo, inRepo) } : { file: basename(given) };
  if (isTaskFolder(dirname(path), basename(path)))
    return { ...followed, list: readTaskFile(dirname(path), basename(path)) };
  return { ...followed, list: readTasks(readTextFile(given, MAX_IMPORT_BYTES), inRepo ?? path), folder: dirname(path) };
}
