import { lstatSync, readFileSync, readlinkSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git, type Repo, tryGit } from "@/lib/git";
import { type Chief, exclusively } from "@/lib/store";
import { listOf } from "@/lib/text";
import { commitMessage, happenedBetween, lastEvent } from "./history";
import { type HandEdit, keepEdit } from "./keep-edit";
import { looksOf, type Memory, readMemory, saveMemory } from "./memory";
import { ledgerFiles, renderProject } from "./render";
import { type Blobs, blobIdOf, commit, gitFolder, openRepo, ordersFolder, stage } from "./repo";

/** Brings the ledger up to date, after committing any hand edit as it stands. Returns the files that had one. */
export function syncLedger(chief: Chief, signal: AbortSignal): Promise<string[]> {
  return exclusively(chief.home, "ledger", signal, async () => {
    const memory = readMemory(chief);
    const event = lastEvent(chief);
    const happened = happenedBetween(chief, memory.event, event);
    if (happened?.length === 0 && memory.looks === looksOf(chief)) return [];

    const repo = await openRepo(chief);
    const files = ledgerFiles(chief);
    const found = await stage(repo);
    const edits = handEdits(chief, memory, found, files);
    const edited = edits.map(({ file }) => file);
    if (edits.length > 0) await commit(repo, `Keep a hand edit of ${listOf(edited)} as it stands`);
    for (const edit of edits) await keepEdit(chief, repo, edit);

    const changed = new Set(happened?.map(({ project }) => project) ?? files.values());
    const wanted = new Map<string, Buffer | null>();
    for (const file of found.keys()) if (!files.has(file)) wanted.set(file, null);
    for (const [file, project] of files) {
      const current = !changed.has(project) && found.has(file) && found.get(file) === memory.written[file];
      if (!current) wanted.set(file, Buffer.from(renderProject(chief, project)));
    }
    const written = await write(chief, repo, memory, found, wanted);

    const looks = looksOf(chief);
    const staged = await stage(repo);
    const intact = staged.size === written.size && [...written].every(([file, blob]) => staged.get(file) === blob);
    // A file was saved by hand just now. The next call commits that as what it is.
    if (!intact) return edited;
    await commit(repo, commitMessage(happened ?? [], [...wanted.keys()]));
    saveMemory(chief, { event, written: Object.fromEntries(written), writing: {}, looks });
    await tryGit(repo, ["-c", "gc.auto=1000", "-c", "gc.autoDetach=false", "gc", "--auto", "--quiet"]);
    return edited;
  });
}

function handEdits(chief: Chief, memory: Memory, found: Blobs, files: Map<string, string>): HandEdit[] {
  return [...new Set([...found.keys(), ...Object.keys(memory.written)])].flatMap((file) => {
    const [before, after] = [memory.written[file], found.get(file)];
    if (after === before || (after ?? "") === memory.writing[file]) return [];
    const project = files.get(file);
    if (project !== undefined && after === blobIdOf(Buffer.from(renderProject(chief, project)))) return [];
    return { file, project: project ?? file.replace(/\.md$/, ""), before, after };
  });
}

/** Replaces or removes files, and returns what each file should now hold. */
async function write(chief: Chief, repo: Repo, memory: Memory, found: Blobs, wanted: Map<string, Buffer | null>) {
  const writing = new Map([...wanted].map(([file, content]) => [file, content ? blobIdOf(content) : ""]));
  const changes = [...wanted].filter(([file]) => writing.get(file) !== found.get(file));
  const draft = join(gitFolder(chief), "chief.draft");
  // A later hand edit is compared with what Chief wrote, so git must have that even if Chief dies before its commit.
  for (const [, content] of changes) {
    if (content) await git(repo, ["hash-object", "-w", "--stdin"], { input: content.toString() });
  }
  const base = Object.fromEntries(
    [...found].flatMap(([file, blob]) => (blob === memory.writing[file] || !wanted.has(file) ? [[file, blob]] : [])),
  );
  saveMemory(chief, {
    event: memory.event,
    written: { ...memory.written, ...base },
    writing: Object.fromEntries(writing),
    looks: "unknown",
  });

  for (const [file, content] of changes) {
    const path = join(ordersFolder(chief), file);
    if (content) writeFileSync(draft, content, { flush: true });
    // Saved again since it was staged, so it is not in any commit yet.
    if (blobAt(path) !== found.get(file)) continue;
    if (content) renameSync(draft, path);
    else rmSync(path);
  }
  return new Map([...new Map([...found, ...writing])].filter(([, blob]) => blob));
}

function blobAt(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) return blobIdOf(readlinkSync(path, "buffer"));
  return stats?.isFile() ? blobIdOf(readFileSync(path)) : undefined;
}
