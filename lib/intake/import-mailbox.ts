import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { eq } from "drizzle-orm";
import { proposals } from "@/db";
import { createOrder, inBatch } from "@/lib/changes";
import { MAX_ATTACHMENT_BYTES, readAttachments } from "@/lib/display";
import { messageOf } from "@/lib/errors";
import { moveFile, namesIn, tryLstat } from "@/lib/home";
import { attachedFile, storeAttachment } from "@/lib/orders";
import { projectFinder } from "@/lib/projects";
import { type Chief, writeFact } from "@/lib/store";
import { HOUR } from "@/lib/text";
import type { Fields } from "@/lib/types";
import { duplicateFinder } from "./duplicates";
import { attachmentFile, setAsideFolder, takenFolder } from "./mailbox";
import { type ReadProposal, readProposal } from "./read-proposal";
import { setAsideProposal } from "./set-aside";

/** The order that a mailbox file has become. */
export function orderForProposal(chief: Chief, key: string): string | undefined {
  return chief.db.select().from(proposals).where(eq(proposals.file, key)).get()?.orderId;
}

/**
 * Turns each proposal into a dialog order, exactly once: the order and the file's key are saved together, and the file
 * is moved only then. Trouble with the mailbox is recorded, not thrown, as every command comes through here.
 * `ownFiles` are those that this process has just written. Of any other, nobody knows who did.
 */
export function importMailbox(chief: Chief, ownFiles: string[] = []): void {
  let problem: string | null = null;
  const attempt = (action: () => void) => {
    try {
      action();
    } catch (error) {
      problem ??= messageOf(error);
    }
  };
  attempt(() => {
    const read = readAll(chief, attempt);
    if (read.length > 0) createOrders(chief, read, ownFiles);
    for (const { path, key } of read) attempt(() => moveFile(path, join(takenFolder(chief.home), key)));
  });
  // On a full disk not even that can be recorded, and the queue must still be readable.
  attempt(() => writeFact(chief, "mailbox-problem", problem));
}

function readAll(chief: Chief, attempt: (action: () => void) => void): (ReadProposal & { path: string })[] {
  const paths = [...forgotten(chief), ...waiting(chief)];
  if (paths.length === 0) return [];
  const projectNamed = projectFinder(chief.config(), chief.home);
  return paths.flatMap((path) => {
    try {
      const proposal = readProposal(path);
      return { ...proposal, project: projectNamed(proposal.project), path };
    } catch (error) {
      attempt(() => setAsideProposal(chief, path, messageOf(error)));
      return [];
    }
  });
}

function waiting({ home }: Chief): string[] {
  // Its writer was killed, so no one was told that it had been added.
  const abandoned = (name: string) =>
    name.endsWith(".partial") &&
    Date.now() - (lstatSync(join(home.mailbox, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > HOUR;
  return namesIn(home.mailbox)
    .filter((name) => !name.startsWith(".") || abandoned(name))
    .map((name) => join(home.mailbox, name))
    .filter((path) => path !== takenFolder(home) && path !== setAsideFolder(home));
}

/** Proposals that were taken after the backup that the database has since gone back to. */
function forgotten(chief: Chief): string[] {
  const taken = namesIn(takenFolder(chief.home)).filter((name) => name.endsWith(".json"));
  if (taken.length === 0) return [];
  const known = new Set(chief.db.select({ file: proposals.file }).from(proposals).values().flat());
  return taken.filter((name) => !known.has(name)).map((name) => join(takenFolder(chief.home), name));
}

function createOrders(chief: Chief, read: ReadProposal[], ownFiles: string[]): void {
  inBatch(chief, "mailbox", (batch) => {
    const duplicates = duplicateFinder(chief);
    for (const { key, project, title, body, prio, art, confirm, origin, fields: given } of read) {
      if (orderForProposal(chief, key) !== undefined) continue;
      const suggestion = art === "dialog" ? [] : [`Proposed as ${art}; only you can make it that.`];
      const notes = [...suggestion, ...duplicates.notesOn(project, title)];
      const by = ownFiles.includes(key) ? { ...batch, actor: chief.actor } : batch;
      const fields: Fields = { ...given, ...(confirm && { confirm: "yes" }) };
      storeAttachments(chief, fields.attach);
      const order = createOrder(chief, by, { project, title, body, prio, fields, origin, notes });
      duplicates.remember(order);
      chief.db.insert(proposals).values({ file: key, orderId: order.id }).run();
    }
  });
}

/** An order that names a file which is not there is kept, and cannot be approved. */
function storeAttachments(chief: Chief, field: string | undefined): void {
  for (const { name, hash } of readAttachments(field)) {
    const file = attachmentFile(chief.home, hash ?? "");
    const stat = tryLstat(file);
    if (stat?.isFile() && stat.size > 0 && stat.size <= MAX_ATTACHMENT_BYTES)
      storeAttachment(chief, attachedFile(name, readFileSync(file)));
  }
}
