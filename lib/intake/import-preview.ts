import { createHash } from "node:crypto";
import * as z from "zod";
import { importOrders } from "@/lib/changes";
import { ChiefError } from "@/lib/errors";
import { normalizeTitle } from "@/lib/orders";
import { discoverProjects, readRepoFile } from "@/lib/projects";
import type { Chief } from "@/lib/store";
import { clip } from "@/lib/text";
import { MAX_IMPORT_BYTES, readDrafts } from "./read-drafts";
import { findTodoFiles } from "./todo";

export const importInput = z.object({
  project: z.string(),
  /** One of the project's to-do files, or a text with the name of the file that it came from. */
  source: z.union([z.object({ file: z.string() }), z.object({ text: z.string(), name: z.string().optional() })]),
});

export type ImportInput = z.infer<typeof importInput>;
export type ImportPlan = ReturnType<typeof previewImport>;

const MAX_SHOWN = 500;

/** Each project with the to-do files in its repo. */
export function importSources(chief: Chief) {
  return discoverProjects(chief.config(), chief.home).map(({ name, path }) => ({
    name,
    path,
    files: path ? findTodoFiles(path) : [],
  }));
}

function read(chief: Chief, { project, source }: ImportInput): { text: string; name: string } {
  if ("text" in source)
    return { text: source.text, name: clip(normalizeTitle(source.name ?? ""), 100) || "pasted text" };
  const repo = importSources(chief).find(({ name, files }) => name === project && files.includes(source.file));
  if (!repo) throw new ChiefError("not-found", `${project} has no to-do file ${source.file}.`);
  return { text: readRepoFile(repo.path, source.file, MAX_IMPORT_BYTES).text, name: source.file };
}

function run(chief: Chief, input: ImportInput) {
  const { text, name } = read(chief, input);
  const { drafts, format, skipped } = readDrafts(text);
  const { batch, orders } = importOrders(chief, { project: input.project, drafts, origin: `import of ${name}` });
  const fingerprint = createHash("sha256")
    .update(JSON.stringify([drafts, orders]))
    .digest("base64url");
  const tally = { added: 0, updated: 0, unchanged: 0, kept: 0 };
  for (const { result } of orders) tally[result]++;
  return { batch, drafts, format, skipped, orders, tally, fingerprint };
}

/** What an import would do. It is the import itself, rolled back, so the two cannot disagree. */
export function previewImport(chief: Chief, input: ImportInput) {
  chief.sqlite.exec("BEGIN IMMEDIATE");
  try {
    const { drafts, format, skipped, orders, tally, fingerprint } = run(chief, input);
    const rows = drafts.slice(0, MAX_SHOWN).flatMap(({ title, body, art, prio }, at) => {
      const order = orders[at];
      return order ? { ...order, title, body: clip(body, 400), art, prio } : [];
    });
    return { format, skipped, tally, fingerprint, rows, more: drafts.length - rows.length };
  } finally {
    if (chief.sqlite.inTransaction) chief.sqlite.exec("ROLLBACK");
  }
}

/** Imports, provided that the outcome is the one whose fingerprint the owner was shown. */
export function importPreviewed(chief: Chief, input: ImportInput, seen: string) {
  return chief.write(() => {
    const { batch, tally, fingerprint } = run(chief, input);
    if (fingerprint === seen) return { batch, tally };
    throw new ChiefError(
      "stale",
      "The file or the queue changed after the preview, so nothing was imported. Preview it again.",
    );
  });
}
