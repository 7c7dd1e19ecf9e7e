import { and, eq, isNull } from "drizzle-orm";
import { type LedgerEdit, ledgerEdits } from "@/db";
import { ChiefError } from "@/lib/errors";
import { git, type Repo } from "@/lib/git";
import { checkFileSize } from "@/lib/home";
import { MAX_IMPORT_BYTES } from "@/lib/readers";
import { type Chief, recordEvent } from "@/lib/store";
import { decodeText } from "@/lib/text";
import { changesBetween } from "./compare";

const MAX_DIFF = 200_000;

export interface HandEdit {
  file: string;
  project: string;
  /** Blob ids. Undefined where there was no file, or is none now. */
  before: string | undefined;
  after: string | undefined;
}

/** Puts a hand edit, which is already committed, into the Inbox. */
export async function recordHandEdit(chief: Chief, repo: Repo, edit: HandEdit): Promise<void> {
  const { file, project } = edit;
  const empty = await git(repo, ["hash-object", "-w", "--stdin"], { input: "" });
  const row: typeof ledgerEdits.$inferInsert = {
    file,
    project,
    commit: await git(repo, ["rev-parse", "HEAD"]),
    at: chief.now(),
    ...(await examine(repo, file, edit.before ?? empty, edit.after ?? empty)),
  };
  chief.write(() => {
    // An editor that still has the file open saves the same edit again, and a killed Chief finds it again.
    const same = and(eq(ledgerEdits.file, file), eq(ledgerEdits.diff, row.diff), isNull(ledgerEdits.closed));
    if (chief.db.select().from(ledgerEdits).where(same).get()?.problem === row.problem) return;
    chief.db.insert(ledgerEdits).values(row).run();
    recordEvent(chief, { actor: "dispatcher", type: "ledger-edit-kept", data: { file, commit: row.commit } });
  });
}

async function examine(
  repo: Repo,
  file: string,
  before: string,
  after: string,
): Promise<Pick<LedgerEdit, "diff" | "changes" | "problem">> {
  let diff = "";
  try {
    const size = async (blob: string) => Number(await git(repo, ["cat-file", "-s", blob]));
    checkFileSize(file, await size(after), (await size(before)) + MAX_IMPORT_BYTES);
    const read = async (blob: string) =>
      decodeText(Buffer.from(await git(repo, ["cat-file", "blob", blob], { encoding: "latin1" }), "latin1"), file);
    const [old, edited] = [await read(before), await read(after)];

    // To git, a file in UTF-16 is binary.
    const store = (input: string) => git(repo, ["hash-object", "-w", "--stdin"], { input });
    const blobs = [await store(old), await store(edited)];
    const whole = await git(repo, ["diff", "--no-ext-diff", "--no-textconv", "--ignore-cr-at-eol", ...blobs]);
    const hunks = whole.slice(Math.max(0, whole.search(/^@@/m))).replaceAll("\r\n", "\n");
    diff = hunks.startsWith("@@") ? hunks.slice(0, MAX_DIFF) : "";
    if (hunks.length > MAX_DIFF) {
      throw new ChiefError("invalid", "It is too large to show whole. To use it, run `chief import` on its text.");
    }
    return { diff, changes: changesBetween(old, edited), problem: null };
  } catch (error) {
    if (error instanceof ChiefError) return { diff, changes: [], problem: error.message };
    throw error;
  }
}
