import { lstatSync, readFileSync, readlinkSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@/lib/errors";
import { git, type Repo, tryGit } from "@/lib/git";
import { type Chief, exclusively, writeFact } from "@/lib/store";
import { listOf } from "@/lib/text";
import { type HandEdit, recordHandEdit } from "./hand-edit";
import { commitMessage, eventsBetween, lastEvent } from "./history";
import { ledgerFiles, renderProject } from "./render";
import { type Blobs, blobIdOf, commitStaged, gitFolder, openRepo, ordersFolder, stageFiles } from "./repo";
import { fileStatsOf, readSyncState, type SyncState, saveSyncState } from "./sync-state";

/** Brings the ledger up to date, after committing any hand edit as it stands. Returns the files that had one. */
export function syncLedger(chief: Chief, signal: AbortSignal): Promise<string[]> {
  return exclusively(chief.home, "ledger", signal, async () => {
    const syncState = readSyncState(chief);
    const event = lastEvent(chief);
    const ledgerEvents = eventsBetween(chief, syncState.event, event);
    if (ledgerEvents?.length === 0 && syncState.looks === fileStatsOf(chief)) return [];

    const repo = await openRepo(chief);
    const files = ledgerFiles(chief);
    const found = await stageFiles(repo);
    const edits = handEdits(chief, syncState, found, files);
    const edited = edits.map(({ file }) => file);
    if (edits.length > 0) await commitStaged(repo, `Keep a hand edit of ${listOf(edited)} as it stands`);
    for (const edit of edits) await recordHandEdit(chief, repo, edit);

    const changed = new Set(ledgerEvents?.map(({ project }) => project) ?? files.values());
    const wanted = new Map<string, Buffer | null>();
    for (const file of found.keys()) if (!files.has(file)) wanted.set(file, null);
    for (const [file, project] of files) {
      const current = !changed.has(project) && found.has(file) && found.get(file) === syncState.written[file];
      if (!current) wanted.set(file, Buffer.from(renderProject(chief, project)));
    }
    const written = await write(chief, repo, syncState, found, wanted);

    const looks = fileStatsOf(chief);
    const staged = await stageFiles(repo);
    const intact = staged.size === written.size && [...written].every(([file, blob]) => staged.get(file) === blob);
    // A file was saved by hand just now. The next call commits that as what it is.
    if (!intact) return edited;
    await commitStaged(repo, commitMessage(ledgerEvents ?? [], [...wanted.keys()]));
    saveSyncState(chief, { event, written: Object.fromEntries(written), writing: {}, looks });
    await tryGit(repo, ["-c", "gc.auto=1000", "-c", "gc.autoDetach=false", "gc", "--auto", "--quiet"]);
    return edited;
  });
}

function handEdits(chief: Chief, syncState: SyncState, found: Blobs, files: Map<string, string>): HandEdit[] {
  return [...new Set([...found.keys(), ...Object.keys(syncState.written)])].flatMap((file) => {
    const [before, after] = [syncState.written[file], found.get(file)];
    if (after === before || (after ?? "") === syncState.writing[file]) return [];
    const project = files.get(file);
    if (project !== undefined && after === blobIdOf(Buffer.from(renderProject(chief, project)))) return [];
    return { file, project: project ?? file.replace(/\.md$/, ""), before, after };
  });
}

/** Replaces or removes files, and returns what each file should now hold. */
async function write(chief: Chief, repo: Repo, syncState: SyncState, found: Blobs, wanted: Map<string, Buffer | null>) {
  const writing = new Map([...wanted].map(([file, content]) => [file, content ? blobIdOf(content) : ""]));
  const changes = [...wanted].filter(([file]) => writing.get(file) !== found.get(file));
  const draft = join(gitFolder(chief), "chief.draft");
  // A later hand edit is compared with what Chief wrote, so git must have that even if Chief dies before its commit.
  for (const [, content] of changes) {
    if (content) await git(repo, ["hash-object", "-w", "--stdin"], { input: content.toString() });
  }
  const base = Object.fromEntries(
    [...found].flatMap(([file, blob]) => (blob === syncState.writing[file] || !wanted.has(file) ? [[file, blob]] : [])),
  );
  saveSyncState(chief, {
    event: syncState.event,
    written: { ...syncState.written, ...base },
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

/** Brings the ledger up to date, and returns what the owner should be told. A failure costs no order anything. */
export async function trySyncLedger(chief: Chief, signal: AbortSignal): Promise<string | null> {
  try {
    const edited = await syncLedger(chief, signal);
    writeFact(chief, "ledger-problem", null);
    if (edited.length === 0) return null;
    return `A hand edit of the ledger's ${listOf(edited)} is kept in its history. Apply or discard it in the Inbox.`;
  } catch (error) {
    signal.throwIfAborted();
    const problem = `The ledger is out of date; the orders themselves are safe. ${messageOf(error)}`;
    writeFact(chief, "ledger-problem", problem);
    return problem;
  }
}
