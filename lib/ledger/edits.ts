import { eq, isNull } from "drizzle-orm";
import { type LedgerEdit, ledgerEdits } from "@/db";
import { applyOrderEdit, applyTriageAction, type Batch, createOrder, inBatch } from "@/lib/changes";
import { ChiefError } from "@/lib/errors";
import { findOrder, textHash } from "@/lib/orders";
import { projectNamed } from "@/lib/projects";
import { type Chief, recordEvent } from "@/lib/store";
import { formatTime, listOf } from "@/lib/text";
import type { LedgerChange } from "@/lib/types";
import { differingParts } from "./compare";

export type LedgerEditView = ReturnType<typeof listLedgerEdits>[number];

/** The hand edits that wait for the owner, each with what applying it would do. */
export function listLedgerEdits(chief: Chief) {
  const rows = chief.db.select().from(ledgerEdits).where(isNull(ledgerEdits.closed)).orderBy(ledgerEdits.id).all();
  return rows.map((edit) => {
    const { id, file, commit, diff, at, project, changes } = edit;
    const effects = changes.map((change) => describe(chief, `${project}/${change.slug}`, change));
    const problem = problemWith(chief, edit);
    const madeAutonomous = problem ? [] : wholeTexts(chief, edit);
    return { id, file, commit, diff, found: formatTime(at, chief.now()), effects, madeAutonomous, problem };
  });
}

/** The orders that an edit makes autonomous, as they would read. The diff has only the lines around their `art`. */
function wholeTexts(chief: Chief, { project, changes }: LedgerEdit) {
  return changes.flatMap((change) => {
    if (change.do !== "edit" || change.after.art !== "autonomous") return [];
    const order = findOrder(chief, `${project}/${change.slug}`);
    if (!order) return [];
    const { id, origin, title, body, fields } = { ...order, ...change.after };
    return { id, origin, title, body, fields };
  });
}

function describe(chief: Chief, id: string, change: LedgerChange): string {
  switch (change.do) {
    case "add":
      return `Adds ${id} as ${change.draft.art}, not approved.`;
    case "drop":
      return `Drops ${id}.`;
    case "edit": {
      const { art, ...others } = change.after;
      const parts = Object.keys(others);
      const order = findOrder(chief, id);
      const voids = order?.approval && textHash({ ...order, ...change.after }) !== textHash(order);
      return [
        art && `Makes ${id} ${art}, not approved.`,
        parts.length > 0 && `Changes the ${listOf(parts)} of ${id}.`,
        voids && "That voids its approval.",
      ]
        .filter(Boolean)
        .join(" ");
    }
  }
}

function problemWith(chief: Chief, { problem, changes, project }: LedgerEdit): string | null {
  if (problem) return problem;
  if (changes.length === 0)
    return "It changes no order. Approvals, holds and finished work are never read from a file.";
  const conflicts = changes.flatMap((change) => {
    const order = findOrder(chief, `${project}/${change.slug}`);
    const id = `${project}/${change.slug}`;
    if (change.do === "drop") return order?.closed === "done" ? `${id} is done` : [];
    if (change.do === "add") {
      const taken = order && (order.closed || differingParts(change.draft, order).length > 0);
      return taken ? `there already is an order ${id}` : [];
    }
    if (!order || order.closed) return `${id} is ${order?.closed ?? "gone"}`;
    const moved = differingParts(change.before, order);
    const conflicting = differingParts(change.after, order).filter((part) => moved.includes(part));
    return conflicting.length > 0 ? `the ${listOf(conflicting)} of ${id} changed in Chief since` : [];
  });
  return conflicts.length > 0
    ? `It can no longer be applied: ${listOf(conflicts)}. Copy what you want from the diff.`
    : null;
}

/** The owner's ruling on a hand edit, all or nothing. Applying is like editing in Chief: it approves nothing. */
export function resolveLedgerEdit(chief: Chief, id: number, ruling: "applied" | "discarded"): void {
  inBatch(chief, chief.actor, (batch) => {
    const edit = chief.db.select().from(ledgerEdits).where(eq(ledgerEdits.id, id)).get();
    if (!edit || edit.closed) throw new ChiefError("stale", "That edit has already been applied or discarded.");
    if (ruling === "applied") {
      const project = projectNamed(chief.config(), chief.home, edit.project);
      const problem = problemWith(chief, { ...edit, project });
      if (problem) throw new ChiefError("refused", `Nothing was changed. ${problem}`);
      for (const change of edit.changes) apply(chief, batch, project, change);
    }
    chief.db.update(ledgerEdits).set({ closed: ruling }).where(eq(ledgerEdits.id, id)).run();
    recordEvent(chief, {
      actor: chief.actor,
      type: `ledger-edit-${ruling}`,
      data: { file: edit.file, commit: edit.commit },
    });
  });
}

function apply(chief: Chief, batch: Batch, project: string, change: LedgerChange): void {
  const order = findOrder(chief, `${project}/${change.slug}`);
  if (change.do === "add" && !order) createOrder(chief, batch, { ...change.draft, project, origin: "a ledger edit" });
  else if (change.do === "edit" && order) applyOrderEdit(chief, batch, order, change.after);
  else if (change.do === "drop" && order) applyTriageAction(chief, batch, order, { verdict: "drop" });
}
